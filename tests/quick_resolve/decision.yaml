generated: 400
generated_weight: 0.25
shares: {new: 0.6, repeat: 0.12, repair: 0.13, steer: 0.15}
own_shares: true
most_rewritten: 1.5
ignored: []
most_trees: 30
lightgbm: {learning_rate: 0.08, num_leaves: 15, min_data_in_leaf: 30, feature_fraction: 0.5, lambda_l2: 5}
