"""Section 8: the words that steering saves, and the parts of speech where users steer."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from textblob.en import tag

from voicefix.steer.pairs import Pair

COMMONEST_BOUNDARIES = 10


def friction_saved(steers: Sequence[Pair], detected: NDArray[np.bool_]) -> tuple[NDArray, NDArray]:
    """Equation 1 for each true steer: in words, and as a fraction of the whole request."""
    request, steer = np.array([[len(pair.first.split()), len(pair.second.split())] for pair in steers]).T
    words = np.where(detected, request, -steer)
    return words, words / (request + steer)


def boundary_tags(steers: Sequence[Pair]) -> list[dict[str, Any]]:
    """Figure 3: the commonest Penn Treebank tags of the words on either side, with an example."""
    counts, examples = Counter[tuple[str, str]](), dict[tuple[str, str], list[str]]()
    for pair in steers:
        tags, place = [own for _, own in tag(pair.request, tokenize=False)], len(pair.first.split())
        counts[boundary := (tags[place - 1], tags[place])] += 1
        examples.setdefault(boundary, [pair.first, pair.second])
    return [
        {"tags": boundary, "share": 100 * count / len(steers), "example": examples[boundary]}
        for boundary, count in counts.most_common(COMMONEST_BOUNDARIES)
    ]
