"""Figures for a binary detector, as percentages. One that is undefined is None."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

CALIBRATION_BINS = 10


def share(hits: NDArray[np.bool_]) -> float | None:
    return 100 * float(hits.mean()) if len(hits) else None


def detection_figures(
    labels: NDArray[np.bool_], probabilities: NDArray[np.floating]
) -> dict[str, float | None]:
    decided = probabilities >= 0.5
    return {
        "accuracy": share(decided == labels),
        "positive_precision": share(labels[decided]),
        "positive_recall": share(decided[labels]),
        "negative_precision": share(~labels[~decided]),
        "negative_recall": share(~decided[~labels]),
        "auc": _area_under_curve(labels, probabilities),
        "calibration_error": _calibration_error(labels, probabilities),
    }


def _area_under_curve(labels: NDArray[np.bool_], scores: NDArray[np.floating]) -> float | None:
    """The chance that a positive outranks a negative; a tie counts half."""
    positives, negatives = int(labels.sum()), int((~labels).sum())
    if not positives or not negatives:
        return None
    wins = rankdata(scores)[labels].sum() - positives * (positives + 1) / 2
    return 100 * float(wins) / (positives * negatives)


def _calibration_error(labels: NDArray[np.bool_], probabilities: NDArray[np.floating]) -> float | None:
    """The mean gap between stated and observed frequency, over bins of equal width."""
    bins = np.minimum((probabilities * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    gaps = np.abs(np.bincount(bins, probabilities - labels))
    return 100 * float(gaps.sum()) / len(labels) if len(labels) else None
