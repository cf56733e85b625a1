# The detectors' settings. The first three blocks are LightGBM's own parameters.
paper:  # section 4.2.1: 100 trees; also used for each feature group and for the baseline
  num_iterations: 100

extended:  # many small, randomised trees, since labelled pairs are few
  num_iterations: 300
  learning_rate: 0.04
  num_leaves: 6
  feature_fraction: 0.2
  extra_trees: true
  max_bin: 63

stress:  # the word scorer
  num_iterations: 200
  learning_rate: 0.05
  num_leaves: 8
  feature_fraction: 0.4
  max_bin: 63

reversed_weight: 0.25  # of a positive pair with its takes swapped, as a further negative
hidden_penalty: 500    # L2, on the linear read-out of the recogniser's hidden states
