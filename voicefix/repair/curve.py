"""WERR against the false-alarm rate (section 5.2), with intervals that resample dialogs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicefix.scoring.bootstrap import middle_95

FALSE_ALARM_LIMIT = 2.0  # percent
PAPERS_RATE = 6.77  # where the paper's best network peaks
RESAMPLES = 1000

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Outcomes:
    """One entry for each pair that has references."""

    correction: NDArray[np.bool_]
    before: NDArray[np.int64]  # word errors of turn 1's 1-best
    after: NDArray[np.int64]  # and of its rewrite
    changed: NDArray[np.bool_]  # whether the rewrite differs from the 1-best
    scores: Floats

    @property
    def wanted(self) -> NDArray[np.bool_]:
        """What the gate predicts: a correction whose rewrite has fewer errors."""
        return self.correction & (self.after < self.before)

    def select(self, pairs: NDArray) -> Outcomes:
        return Outcomes(*(values[pairs] for values in vars(self).values()))

    def applied(self, threshold: float | None) -> NDArray[np.bool_]:
        """With no threshold, nothing is rewritten."""
        return self.changed & (self.scores >= (np.inf if threshold is None else threshold))


@dataclass(frozen=True)
class Curve:
    """From rewriting nothing to rewriting all. Rates are percentages, and NaN where they are undefined."""

    thresholds: Floats
    false_alarms: Floats
    werr: Floats

    def loosest_within(self, rate: float) -> float | None:
        """None if every threshold passes the rate."""
        within = self.thresholds[self.false_alarms <= rate]
        return float(within[-1]) if len(within) > 1 else None

    def at_rate(self, rate: float) -> float:
        if np.isnan(self.false_alarms[0]):
            return np.nan
        return float(self.werr[self.at_threshold(self.loosest_within(rate))])

    def at_threshold(self, threshold: float | None) -> int:
        return 0 if threshold is None else int(np.flatnonzero(self.thresholds >= threshold)[-1])

    def best_within(self, rate: float) -> float | None:
        """The threshold with the highest WERR less FAR. None if no threshold is shown to gain."""
        gains = np.where(self.false_alarms <= rate, np.nan_to_num(self.werr - self.false_alarms), 0)
        return float(self.thresholds[gains.argmax()]) if gains.max() > 0 else None


def trace(outcomes: Outcomes, weights: Floats | None = None) -> Curve:
    """`weights` counts each pair so many times."""
    weights = np.ones(len(outcomes.scores)) if weights is None else weights
    rewritten = np.flatnonzero(outcomes.changed)
    order = rewritten[np.argsort(-outcomes.scores[rewritten], kind="stable")]
    scores = outcomes.scores[order]
    ends = np.flatnonzero(np.diff(scores, append=-np.inf))  # tied pairs pass a threshold together

    def rate(values: Floats, total: float) -> Floats:
        return np.r_[0, np.cumsum(values[order])[ends]] * 100 / (total or np.nan)

    needless, needed = weights * ~outcomes.correction, weights * outcomes.correction
    werr = rate(needed * (outcomes.before - outcomes.after), float((needed * outcomes.before).sum()))
    return Curve(np.r_[np.inf, scores[ends]], rate(needless, float(needless.sum())), werr)


def summarise(
    outcomes: Outcomes, threshold: float | None, groups: Sequence[str], seed: int
) -> dict[str, Any]:
    """Each figure as [value, interval]. The same seed and groups give every system the same resamples."""
    names, group_of_pair = np.unique(np.array(groups, str), return_inverse=True)
    random = np.random.default_rng(seed)
    draws = (
        np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
        for _ in range(RESAMPLES)
    )
    # One group would give an interval of no width.
    resampled = (
        [_figures(outcomes, threshold, counts[group_of_pair]) for counts in draws] if len(names) > 1 else []
    )
    summary = {}
    for name, value in _figures(outcomes, threshold, np.ones(len(groups))).items():
        defined = [own[name] for own in resampled if not np.isnan(own[name])]
        summary[name] = [None, None] if np.isnan(value) else [float(value), middle_95(defined)]
    return summary


def _figures(outcomes: Outcomes, threshold: float | None, weights: NDArray) -> dict[str, float]:
    curve = trace(outcomes, weights)
    chosen, peak = curve.at_threshold(threshold), int(np.nan_to_num(curve.werr).argmax())
    return {
        "werr_at_limit": curve.at_rate(FALSE_ALARM_LIMIT),
        "werr_at_papers_rate": curve.at_rate(PAPERS_RATE),
        "most_werr": curve.werr[peak],  # the paper's Table 2
        "false_alarms_at_most": curve.false_alarms[peak],
        "werr": curve.werr[chosen],
        "false_alarms": curve.false_alarms[chosen],
        "errors_removed": (weights * outcomes.applied(threshold) * (outcomes.before - outcomes.after)).sum(),
    }
