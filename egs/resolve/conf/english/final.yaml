# The shipped model's repair has fewer trees, and trusts generated pairs more.
generated_weight: 0.4

ranker:
  most_trees: 200
  patience: 100
  lightgbm: {learning_rate: 0.1, feature_fraction: 0.3, max_bin: 63, lambdarank_truncation_level: 8}
  sweep:
    - {num_leaves: 31, min_data_in_leaf: 50}

gate:
  most_trees: 300
  patience: 100
  lightgbm:
    {learning_rate: 0.08, num_leaves: 31, feature_fraction: 0.25, max_bin: 63, lambda_l2: 5, extra_trees: true}
