pointer: &both
  {batch: 32, learning_rate: 0.01, decay: true, most_steps: 60, most_epochs: 5, steps_between_checks: 30, patience: 2}
two_step: *both
