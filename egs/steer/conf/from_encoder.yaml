# `final`, when --steer-from names a pretrained encoder. from_model.yaml explains the settings.
layers: 3  # the lowest are kept; three of MiniLM's fit 8 MB
shares: {log: 0.6, recognised: 0.5, cut_turns: 0.5, grammar: 0.28, misheard: 0.12}
schedule: {batch: 64, learning_rate: 0.00025, warm_up: 0.04, most_steps: 12500, most_epochs: 15, checks: 1, patience: 1}
