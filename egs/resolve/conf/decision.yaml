# The decision between new, repeat, repair and steer. It learns from dev's dialogs and from generated ones.
generated: 10000        # two-turn dialogs of text, which teach the relations that dev lacks
generated_weight: 0.25  # of each, where a turn of dev has 1
shares: {new: 0.6, repeat: 0.12, repair: 0.13, steer: 0.15}  # how common each is taken to be among them
own_shares: true        # false gives dev's turns those shares too
most_rewritten: 1.5     # percent of the new requests, out of fold
ignored: []             # features to leave out; see voicefix/resolve/evidence.py

most_trees: 200  # for each relation; cross-validation chooses how many
lightgbm: {learning_rate: 0.08, num_leaves: 15, min_data_in_leaf: 30, feature_fraction: 0.5, lambda_l2: 5}
