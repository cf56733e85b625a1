"""Count steers and negatives as equally common, whatever a log yields of each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voicefix.steer.pairs import Pair
from voicefix.training.logistic import log_losses


def labels_of(pairs: Sequence[Pair]) -> NDArray[np.int64]:
    return np.array([pair.label for pair in pairs], int)


def by_class(pairs: Sequence[Pair]) -> list[list[Pair]]:
    return [[pair for pair in pairs if pair.label == label] for label in (0, 1)]


def balanced_size(pairs: Sequence[Pair]) -> int:
    """Of a 1:1 sample that has all of the rarer class."""
    return 2 * min(map(len, by_class(pairs)))


def balanced_places(labels: NDArray[np.int64]) -> NDArray[np.int64]:
    """All places, with the rarer class's repeated until the classes are level."""
    classes = [own for label in (0, 1) if len(own := np.flatnonzero(labels == label))]
    return np.concatenate([np.resize(own, max(map(len, classes))) for own in classes])


def balanced_loss(logits: NDArray[np.floating], labels: NDArray[np.int64]) -> float:
    return float(log_losses(logits, labels.astype(float))[balanced_places(labels)].mean())
