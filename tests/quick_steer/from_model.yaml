shares: {log: 0.6, recognised: 0.3, cut_turns: 0.5, grammar: 0.3, misheard: 0.1}
schedule: {batch: 16, learning_rate: 0.0001, warm_up: 0.1, most_steps: 8, most_epochs: 3, checks: 1, patience: 1}
