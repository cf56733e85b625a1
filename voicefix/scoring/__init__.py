"""Word error rates and their intervals."""
