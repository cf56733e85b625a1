most_trees: 40
patience: 20
most_broken: 2.25
lightgbm: {learning_rate: 0.2, num_leaves: 4, min_data_in_leaf: 10}
