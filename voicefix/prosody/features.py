"""Table 2: from frames to words, from words to deltas, from deltas to the 187 functionals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.turn import Word
from voicefix.prosody.names import STEP, WORD_FEATURES

Table = NDArray[np.float64]


def frames_of(word: Word) -> slice:
    first = round(word.start / STEP)
    return slice(first, max(first + 1, round(word.end / STEP)))


def word_features(frames: Table, words: Sequence[Word]) -> Table:
    """Layer 1, (words, 17): the mean of each word's measurable frames, and its duration."""
    rows = []
    for word in words:
        own = frames[frames_of(word)]
        rows.append([*_mean(own, np.isfinite(own)), round(word.end - word.start, 6)])
    return np.array(rows).reshape(len(words), len(WORD_FEATURES))


def word_deltas(first: Table, second: Table, pairs: Sequence[tuple[int, int]]) -> Table:
    """Layer 2, (pairs, 17): the second turn's word minus the first's."""
    return second[[j for _, j in pairs]] - first[[i for i, _ in pairs]]


def functionals(deltas: Table) -> Table:
    """Layer 3, (187,), in the order of FUNCTIONALS. The minimum, maximum and mean of no deltas are NaN."""
    measured = np.isfinite(deltas)
    columns = []
    for chosen in (deltas > 0, deltas < 0):
        ratio = np.where(measured.any(axis=0), chosen.sum(axis=0) / max(1, len(deltas)), np.nan)
        columns += [*_min_max_mean(deltas, chosen), ratio]
    columns += _min_max_mean(deltas, measured)
    return np.column_stack(columns).ravel()


def _min_max_mean(values: Table, chosen: NDArray[np.bool_]) -> list[Table]:
    extremes = (
        function.reduce(values, axis=0, where=chosen, initial=np.nan) for function in (np.fmin, np.fmax)
    )
    return [*extremes, _mean(values, chosen)]


def _mean(values: Table, chosen: NDArray[np.bool_]) -> Table:
    counts = chosen.sum(axis=0)
    return values.sum(axis=0, where=chosen) / np.where(counts > 0, counts, np.nan)
