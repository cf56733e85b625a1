"""Use the turns of a dialog to remove speech recognition errors."""
