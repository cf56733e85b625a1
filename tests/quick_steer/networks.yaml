subwords: 200
schedule: &both {batch: 16, learning_rate: 0.001, warm_up: 0.1, most_steps: 60, most_epochs: 40, checks: 2, patience: 2}
parser: {<<: *both, learning_rate: 0.01}
