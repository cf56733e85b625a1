"""Detect a more effortful repeat, and find its stressed word: Kulkarni et al., sections 3 and 4."""
