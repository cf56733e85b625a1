"""CTC recognition: posteriors, N-best search and word alignment."""
