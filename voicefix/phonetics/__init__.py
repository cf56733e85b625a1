"""How alike two texts sound. English only."""
