# STEER and STEER+, on a schedule that fits two cores. paper/networks.yaml has the paper's.
subwords: 8000  # at most
schedule:
  batch: 64
  learning_rate: 0.001  # at its peak; it starts and ends at 1e-7
  warm_up: 0.1          # of the steps
  most_steps: 4000
  most_epochs: 40
  checks: 4             # of the loss on dev, evenly spread
  patience: 4           # stop after this many checks without a lower loss
parser: {batch: 64, learning_rate: 0.008, warm_up: 0.05, most_steps: 1500, most_epochs: 40, checks: 1, patience: 1}
