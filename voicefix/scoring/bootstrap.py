"""WER and WERR, with 95% intervals from a paired bootstrap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
DRAWS_AT_ONCE = 1 << 21  # bounds the memory
MANY_GROUPS = 20_000  # from here on, groups with equal totals are drawn together


@dataclass(frozen=True)
class Score:
    """Rates are percentages, and None where they are undefined."""

    errors: int
    wer: float | None
    werr: float | None
    werr_interval: tuple[float, float] | None


def compare_systems(
    errors: Mapping[str, NDArray[np.int64]], baseline: str, words: int, groups: Sequence[str], seed: int = 0
) -> dict[str, Score]:
    """`errors` holds each system's errors for each turn. The turns of a group are resampled together."""
    names, group_of_turn = np.unique(np.array(groups, dtype=str), return_inverse=True)
    totals = np.column_stack([np.bincount(group_of_turn, e, len(names)) for e in errors.values()])
    base = list(errors).index(baseline)
    # One group would give an interval of no width, which claims a certainty that is not there.
    resampled = resample(totals, seed) if len(names) > 1 else totals[:0]
    resampled = resampled[resampled[:, base] > 0]
    base_errors = int(errors[baseline].sum())
    scores = {}
    for column, (system, turn_errors) in enumerate(errors.items()):
        total = int(turn_errors.sum())
        interval = middle_95(100 * (1 - resampled[:, column] / resampled[:, base]))
        wer = 100 * total / words if words else None
        scores[system] = Score(total, wer, 100 * (1 - total / base_errors) if base_errors else None, interval)
    return scores


def middle_95(resampled: Sequence[float] | NDArray[np.float64]) -> tuple[float, float] | None:
    if not len(resampled):
        return None
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def resample(totals: NDArray[np.number], seed: int) -> NDArray[np.float64]:
    """(groups, systems) to (resamples, systems). Every system sees the same draws."""
    random, groups = np.random.default_rng(seed), len(totals)
    if groups >= MANY_GROUPS:
        kinds, counts = np.unique(totals, axis=0, return_counts=True)
        if RESAMPLES * len(kinds) <= DRAWS_AT_ONCE:
            return np.asarray(random.multinomial(groups, counts / groups, RESAMPLES) @ kinds, float)
    batch = max(1, DRAWS_AT_ONCE // groups)
    sums = []
    for done in range(0, RESAMPLES, batch):
        draws = random.integers(groups, size=(min(batch, RESAMPLES - done), groups))
        sums.append(np.array([np.bincount(row, minlength=groups) for row in draws]) @ totals)
    return np.concatenate(sums)
