"""An experiment's results, for people and for programs."""
