# The paper's networks are no part of the shipped model, so they are barely trained.
pointer: &both
  {batch: 64, learning_rate: 0.003, decay: true, most_steps: 20, most_epochs: 1, steps_between_checks: 20, patience: 1}
two_step: *both
