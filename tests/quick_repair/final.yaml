generated_weight: 0.3
ranker: {most_trees: 30, patience: 30, lightgbm: {learning_rate: 0.2, num_leaves: 8}}
gate: {most_trees: 60, patience: 30, lightgbm: {learning_rate: 0.2, num_leaves: 8, min_data_in_leaf: 5}}
