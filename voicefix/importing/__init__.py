"""Read a user's corpus, in any of the common formats, and name all that is wrong with it."""
