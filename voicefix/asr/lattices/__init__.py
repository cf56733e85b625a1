"""Word lattices, and the search with k2 that makes them."""
