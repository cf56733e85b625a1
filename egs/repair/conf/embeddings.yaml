# The acoustic neighbour embeddings.
steps: 2000
batch: 64            # words, each with its neighbours
learning_rate: 0.01  # at its peak
confused_share: 0.3  # of a batch: words that the recogniser wrote in error
