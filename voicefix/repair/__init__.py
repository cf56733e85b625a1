"""Rewrite a misheard request from the repetition that follows it."""
