{dictionary_words: 300, steps: 30, batch: 32, learning_rate: 0.01, confused_share: 0.3}
