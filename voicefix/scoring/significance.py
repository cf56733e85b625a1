"""Whether two systems differ by more than chance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voicefix.scoring.bootstrap import DRAWS_AT_ONCE, MANY_GROUPS, RESAMPLES


def p_value(differences: NDArray[np.int64], groups: Sequence[str] | NDArray, seed: int = 0) -> float:
    """Two-sided, by paired randomisation: each group's outputs swap systems at random.

    `differences` holds, for each turn, one system's errors less the other's. Unlike the bootstrap, this test
    stays valid when there are only a few groups.
    """
    totals = np.bincount(np.unique(groups, return_inverse=True)[1], differences)
    totals = totals[totals != 0]
    as_large = np.abs(totals.sum() - 2 * _swapped_sums(totals, seed)) >= abs(totals.sum())
    return (int(as_large.sum()) + 1) / (RESAMPLES + 1)


def _swapped_sums(totals: NDArray[np.floating], seed: int) -> NDArray[np.floating]:
    """For each resample, the sum of a random half of the groups."""
    random = np.random.default_rng(seed)
    if len(totals) >= MANY_GROUPS:
        values, counts = np.unique(totals, return_counts=True)
        return np.asarray(random.binomial(counts, 0.5, (RESAMPLES, len(values))) @ values)
    batch = DRAWS_AT_ONCE // (len(totals) + 1) + 1
    sizes = ((min(batch, RESAMPLES - done), len(totals)) for done in range(0, RESAMPLES, batch))
    return np.concatenate([random.integers(2, size=size, dtype=bool) @ totals for size in sizes])
