"""Section 4.1.2: pair the words of two turns by dynamic programming on text and time.

Only words take part, so pairs with a silence in them never arise.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from voicefix.corpus.turn import Word

# Two words can pair if their spelling distance (0 to 1) plus their weighted distance in time (0 to 1) is
# under the limit. So equal words always can, wherever they stand, and words with no letter in common never.
TIME_WEIGHT = 0.4
COST_LIMIT = 0.8


def pair_words(first: Sequence[Word], second: Sequence[Word]) -> list[tuple[int, int]]:
    """Indices into the two turns, both increasing."""
    if not first or not second:
        return []
    spelling = cdist(
        [w.text for w in first], [w.text for w in second], scorer=Levenshtein.normalized_distance
    )
    timing = np.abs(_positions(first)[:, None] - _positions(second))
    gains = COST_LIMIT - spelling - TIME_WEIGHT * timing

    best = np.zeros((len(first) + 1, len(second) + 1))  # the most gain from the first i and j words
    for i, row in enumerate(gains, 1):
        best[i, 1:] = np.maximum.accumulate(np.maximum(best[i - 1, 1:], best[i - 1, :-1] + row))

    pairs = []
    i, j = len(first), len(second)
    while i and j:
        if best[i, j] == best[i - 1, j]:
            i -= 1
        elif best[i, j] == best[i, j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            pairs.append((i, j))
    return pairs[::-1]


def _positions(words: Sequence[Word]) -> np.ndarray:
    """Each word's midpoint as a share of the speech, which takes out the lead-in and the overall tempo."""
    middles = np.array([(word.start + word.end) / 2 for word in words])
    return (middles - words[0].start) / max(words[-1].end - words[0].start, 1e-6)
