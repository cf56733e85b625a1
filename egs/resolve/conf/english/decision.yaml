# The shipped model's decision. Its simulated user corrects far more often than people do, and is prompted
# in one fixed way, so neither those shares nor the prompts are learned from.
generated: 40000
generated_weight: 0.5
shares: {new: 0.6, repeat: 0.12, repair: 0.13, steer: 0.15}
own_shares: false
most_rewritten: 3
ignored: [prompt_asks, prompt_likeness]

most_trees: 200
lightgbm: {learning_rate: 0.1, num_leaves: 15, min_data_in_leaf: 50, feature_fraction: 0.5, lambda_l2: 5}
