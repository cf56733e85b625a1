"""Turns, and the files that hold them."""
