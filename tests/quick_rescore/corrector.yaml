members: 0  # only the tests of candidates train any
width: 24
epochs: 1
fewest_steps: 150
most_steps: 150
batch: 32
learning_rate: 0.02
weight_decay: 0.1
dropout: 0.1
input_dropout: 0.4
