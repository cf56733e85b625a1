"""The acoustic features of Kulkarni et al., section 4.1."""
