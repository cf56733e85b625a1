"""What a turn may really have said, given its N-best list and what train teaches."""
