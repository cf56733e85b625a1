# The corrector's settings. It is trained six times: on all of train, and without each of five folds.
members: 1  # networks whose probabilities are averaged; 0 leaves the corrector out
width: 96
epochs: 7
fewest_steps: 200
most_steps: 4000
batch: 64
learning_rate: 0.006
weight_decay: 0.15
dropout: 0.15
input_dropout: 0.4  # of the cues
