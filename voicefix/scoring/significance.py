"""Whether two systems differ by more than chance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voicefix.scoring.bootstrap import DRAWS_AT_ONCE, RESAMPLES


def p_value(differences: NDArray[np.int64], groups: Sequence[str] | NDArray, seed: int = 0) -> float:
    """Two-sided, by paired randomisation: each group's outputs swap systems at random.

    `differences` holds, for each turn, one system's errors less the other's. Unlike the bootstrap, this test
    stays valid when there are only a few groups.
    """
    totals = np.bincount(np.unique(groups, return_inverse=True)[1], differences)
    totals = totals[totals != 0]
    random, batch = np.random.default_rng(seed), DRAWS_AT_ONCE // (len(totals) + 1) + 1
    as_large = 0
    for done in range(0, RESAMPLES, batch):
        swapped = random.integers(2, size=(min(batch, RESAMPLES - done), len(totals)), dtype=bool)
        as_large += int(np.sum(np.abs(totals.sum() - 2 * (swapped @ totals)) >= abs(totals.sum())))
    return (as_large + 1) / (RESAMPLES + 1)
