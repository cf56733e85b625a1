# The paper's batches and learning rates. It gives no number of steps, so dev decides when to stop.
pointer: &pointer
  batch: 32
  learning_rate: 0.0003
  decay: false
  most_steps: 1000000
  most_epochs: 200
  steps_between_checks: 1000
  patience: 10
two_step:
  <<: *pointer
  batch: 128
  learning_rate: 0.0001
