"""A small network that reads a turn's list and its dialog, and writes or scores the transcript."""
