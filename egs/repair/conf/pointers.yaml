# The pointer networks, on a schedule that fits two cores. paper/pointers.yaml has the paper's.
pointer: &both
  batch: 64
  learning_rate: 0.003
  decay: true  # to zero at the last step
  most_steps: 3000
  most_epochs: 10
  steps_between_checks: 500
  patience: 4  # stop after this many checks without a lower loss on dev
two_step: *both
