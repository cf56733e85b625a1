# LambdaMART's settings. Each system is trained once for each entry of `sweep`; the entry and the number of
# trees that leave the fewest word errors on dev are kept.
most_trees: 600
patience: 150  # stop when this many further trees have not lowered dev's errors

lightgbm:  # LightGBM's own parameters
  learning_rate: 0.05
  feature_fraction: 0.5
  max_bin: 63

sweep:
  - {num_leaves: 4, min_data_in_leaf: 10}
  - {num_leaves: 31, min_data_in_leaf: 50}
