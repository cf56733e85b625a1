"""The paper's rule-based baseline (section 4), and the classifier of all its systems (section 2.4)."""

from collections.abc import Sequence
from itertools import accumulate, product

import numpy as np
from numpy.typing import NDArray

from voicefix.phonetics.confusions import PhoneConfusions, sound_of

PAIRS_AT_ONCE = 256


def rewrite_by_rule(first: str, second: str, confusions: PhoneConfusions) -> str:
    """Of all n-grams of the two turns, swap the pair with the least distance for each phone of turn 1's.

    Equal n-grams are passed over, since swapping them would change nothing.
    """
    heard, said = first.split(), second.split()
    if not heard or not said:
        return first
    heard_sound, said_sound = sound_of(first), sound_of(second)
    heard_edges, said_edges = (
        np.array([0, *accumulate(len(sound_of(w)) for w in own)]) for own in (heard, said)
    )
    # One table for each two first words holds the distances of all the n-grams that start there.
    starts, other_starts = np.array([*product(range(len(heard)), range(len(said)))]).T
    phones = np.maximum(heard_edges - heard_edges[starts, None], 0)  # (tables, ends in turn 1)
    other_phones = said_edges - said_edges[other_starts, None]  # (tables, ends in turn 2)
    distances = np.full((len(starts), len(said_edges), len(heard_edges)), np.inf)
    rows = confusions.table_rows(
        [said_sound[edge:] for edge in said_edges[other_starts]],
        [heard_sound[edge:] for edge in heard_edges[starts]],
    )
    for length, row in enumerate(rows):
        tables, other_ends = np.nonzero(other_phones == length) if length else ((), ())
        if len(tables):
            own = phones[tables]
            per_phone = np.take_along_axis(row[tables], own, axis=1) / np.maximum(own, 1)
            distances[tables, other_ends] = np.where(own > 0, per_phone.round(4), np.inf)
    for best in np.argsort(distances, axis=None, kind="stable")[: np.isfinite(distances).sum()]:
        table, other_end, end = np.unravel_index(best, distances.shape)
        start, replacement = starts[table], said[other_starts[table] : other_end]
        if heard[start:end] != replacement:
            return " ".join([*heard[:start], *replacement, *heard[end:]])
    return first


def closeness(originals: Sequence[str], rewrites: Sequence[str], confusions: PhoneConfusions) -> NDArray:
    """The classifier's score: minus the weighted phonetic distance."""
    sounds = [[sound_of(text) for text in texts] for texts in (rewrites, originals)]
    starts = range(0, len(originals), PAIRS_AT_ONCE)
    parts = [
        confusions.distances(*(own[start : start + PAIRS_AT_ONCE] for own in sounds)) for start in starts
    ]
    return -np.concatenate([np.empty(0), *parts]).round(3)
