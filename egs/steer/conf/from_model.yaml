# `final`, when it starts from the shipped steering model or from another.
shares:
  log: 0.6         # of all pairs, at most, come from the corpus's dialogs
  recognised: 0.3  # of those have the first pass's words
  cut_turns: 0.5   # of their steers are single turns cut in two, and the others are mined
  grammar: 0.3     # of the remaining pairs come from requests/, or all if the corpus has no written requests
  misheard: 0.12   # of the remaining pairs get drawn recognition errors
schedule:
  batch: 64
  learning_rate: 0.0001
  warm_up: 0.1
  most_steps: 1500
  most_epochs: 3   # an epoch is as many pairs as train has consecutive turns and written requests
  checks: 4
  patience: 4
