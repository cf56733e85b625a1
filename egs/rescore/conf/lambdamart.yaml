# LambdaMART's settings. Each system is trained once for each entry of `sweep`; the entry and the number of
# trees that leave the fewest word errors on dev are kept.
most_trees: 500
patience: 120  # stop when this many further trees have not lowered dev's errors
# The percentage of dev's correct turns that a system may make wrong. It leaves room below 3% for chance.
most_broken: 2.25

lightgbm:  # LightGBM's own parameters
  learning_rate: 0.05
  feature_fraction: 0.5
  max_bin: 63
  lambdarank_truncation_level: 3  # only the winner counts, so learn from the top of each list

sweep:
  - {num_leaves: 4, min_data_in_leaf: 10}
  - {num_leaves: 31, min_data_in_leaf: 50}
