"""Simulated dialogs: a synthetic user who reacts to a real recogniser."""
