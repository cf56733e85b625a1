"""What makes a script a recipe step: options, logs, resuming and atomic output."""
