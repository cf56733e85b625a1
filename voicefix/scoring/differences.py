"""Where two word sequences differ."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import kaldialign


class Difference(NamedTuple):
    """`first[start:end]` stands where `second[other_start:other_end]` does. One of them may be empty."""

    start: int
    end: int
    other_start: int
    other_end: int

    def apply(self, first: Sequence[str], second: Sequence[str]) -> list[str]:
        """`first`, with this difference alone taken from `second`."""
        return [*first[: self.start], *second[self.other_start : self.other_end], *first[self.end :]]


def differences(first: Sequence[str], second: Sequence[str]) -> tuple[Difference, ...]:
    """Each run of errors in the alignment, left to right."""
    return _differences(tuple(first), tuple(second))


@lru_cache(maxsize=1 << 9)  # several features align the same candidate with the 1-best
def _differences(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[Difference, ...]:
    found = []
    start = end = other_start = other_end = 0
    # The empty string marks gaps, since no word can equal it. The last pair closes an open run.
    for word, other in (*kaldialign.align(first, second, ""), ("", "")):
        if word == other:
            if (start, other_start) != (end, other_end):
                found.append(Difference(start, end, other_start, other_end))
            start, other_start = end, other_end = end + 1, other_end + 1
        else:
            end, other_end = end + bool(word), other_end + bool(other)
    return tuple(found)
