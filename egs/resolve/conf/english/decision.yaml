# The shipped model's decision. Its simulated user corrects far more often than people do, so those shares
# are not learned from. Nor are the prompts and the lists, by which the trees would know that user.
generated: 30000
generated_weight: 0.5
shares: {new: 0.6, repeat: 0.12, repair: 0.13, steer: 0.15}
own_shares: false
most_rewritten: 2  # of new requests that are mostly hard ones
ignored: [prompt_asks, prompt_likeness, request_list, turn_list, list_likeness, list_fit]

most_trees: 105
lightgbm: {learning_rate: 0.15, num_leaves: 15, min_data_in_leaf: 50, feature_fraction: 0.5, lambda_l2: 5}
