"""Logistic regression with an L2 penalty, for linear read-outs and for calibration."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]


def fit_logistic(features: Array, labels: Array, penalty: float) -> Array:
    """A weight for each column, then the intercept. The penalty is on the weights of standardised columns."""
    from scipy.optimize import minimize  # serving would wait for these
    from scipy.special import expit

    mean, deviation = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float) + 1e-6
    design = np.column_stack([(features - mean) / deviation, np.ones(len(features))])
    penalties = np.r_[np.full(features.shape[1], penalty), 1e-3]

    def loss(weights: Array) -> tuple[float, Array]:
        logits = design @ weights
        value = log_losses(logits, labels).sum() + penalties @ weights**2 / 2
        return value, design.T @ (expit(logits) - labels) + penalties * weights

    weights = minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x
    slopes = weights[:-1] / deviation
    return np.r_[slopes, weights[-1] - slopes @ mean]


def apply_logistic(weights: Array, features: Array) -> Array:
    """Logits."""
    return features @ weights[:-1] + weights[-1]


def log_losses(logits: Array, labels: Array) -> Array:
    return np.logaddexp(0, logits) - labels * logits


def sigmoid(logits: Array) -> Array:
    """For serving, where importing SciPy's would delay the first answer."""
    return np.exp(-np.logaddexp(0, -logits))
