# Section 6: 300 epochs, the first 30 of them warm-up. The paper gives neither its subwords nor its patience.
subwords: 8000
schedule:
  {batch: 256, learning_rate: 0.0001, warm_up: 0.1, most_steps: 100000000, most_epochs: 300, checks: 300, patience: 30}
parser: {batch: 64, learning_rate: 0.008, warm_up: 0.05, most_steps: 10000, most_epochs: 40, checks: 1, patience: 1}
