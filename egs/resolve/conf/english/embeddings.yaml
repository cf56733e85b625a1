# The paper's networks are no part of the shipped model, so they are barely trained.
{steps: 20, batch: 64, learning_rate: 0.01, confused_share: 0.3}
