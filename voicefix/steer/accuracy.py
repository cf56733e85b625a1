"""Accuracies as percentages, with 95% intervals over resampled groups and over seeds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t

from voicefix.scoring.bootstrap import resample
from voicefix.steer.balance import labels_of
from voicefix.steer.pairs import Pair


def resampled_macro(pairs: Sequence[Pair], right: Sequence[NDArray], seed: int) -> NDArray[np.float64]:
    """(resamples, systems), from each system's share of right answers for each pair.

    A resample that lacks a class is left out, and one group alone gives none.
    """
    names, group = np.unique(np.array([pair.group for pair in pairs], str), return_inverse=True)
    if len(names) < 2:
        return np.zeros((0, len(right)))
    labels = labels_of(pairs)
    columns = [np.bincount(group, own * (labels == label)) for own in (1, *right) for label in (0, 1)]
    sums = resample(np.column_stack(columns), seed).reshape(-1, len(right) + 1, 2)
    sums = sums[sums[:, 0].all(axis=1)]
    return 100 * (sums[:, 1:] / sums[:, :1]).mean(axis=2)


def macro(labels: NDArray[np.int64], right: NDArray) -> float | None:
    """The mean of the two classes' accuracies."""
    if len(set(labels)) < 2:
        return None
    return 50 * float(right[labels == 0].mean() + right[labels == 1].mean())


def over_seeds(values: Sequence[float | None]) -> tuple[float | None, float | None]:
    """The mean, and the half-width of Student's interval if there are several seeds."""
    known = [value for value in values if value is not None]
    if len(known) < 2:
        return (float(known[0]) if known else None), None
    return float(np.mean(known)), float(
        t.ppf(0.975, len(known) - 1) * np.std(known, ddof=1) / len(known) ** 0.5
    )
