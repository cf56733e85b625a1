"""Give a word lattice one path for each text, its best.

k2's own determinisation does not prune, and on unclear speech does not finish. This is the subset
construction, best first, so it can stop at a size and still hold the best texts (Mohri and Riley, 2002).
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DIGITS = 3  # of the scores that tell two subsets apart
Arc = tuple[int, int, int, float, float]  # start, end, label, and its two scores


class _Subset(NamedTuple):
    states: NDArray[np.integer]
    residues: NDArray[np.float64]  # (states, 2): what the way to each has scored beyond the arcs so far


def determinise(arcs: NDArray[np.integer], scores: NDArray[np.floating], beam: float, most: int) -> list[Arc]:
    """`arcs` (start, end, label) are sorted by start, and lead from state 0 to higher ones.

    `scores` has for each the score to maximise and one that is carried along. Past `most` states, the result
    grows only as far as its best path needs.
    """
    source = _Source(arcs, scores.astype(float), beam)
    numbers: dict[bytes, int] = {}
    found: list[Arc] = []
    ranks, ties, final = [], count(0, -1), None  # of equals, the latest goes first: it is the farthest
    queue: list[tuple] = [
        (0.0, next(ties), 0.0, (-1, 0, 0.0, 0.0), _Subset(np.zeros(1, int), np.zeros((1, 2))))
    ]
    while queue:
        *_, reached, (start, label, *own), subset = heappop(queue)
        key = subset.states.tobytes() + (subset.residues.round(DIGITS) + 0.0).tobytes()
        if key not in numbers:
            if len(numbers) >= most and final is not None:
                continue
            numbers[key] = state = len(numbers)
            ranks.append(int(subset.states[0]))
            final = state if ranks[-1] == source.final else final
            for loss, word, gain, following in source.follow(subset, reached):
                heappush(
                    queue, (round(loss, 6), next(ties), reached + gain[0], (state, word, *gain), following)
                )
        if start >= 0:
            found.append((start, numbers[key], label, own[0], own[1]))
    assert final is not None
    return _connected(found, ranks, final)


class _Source:
    def __init__(self, arcs: NDArray[np.integer], scores: NDArray[np.float64], beam: float) -> None:
        starts, self._ends, self._labels = arcs.T
        self._scores, self._beam, self.final = scores, beam, int(self._ends.max())
        self._firsts = np.searchsorted(starts, np.arange(self.final + 2))
        self._to_end = np.zeros(self.final + 1)
        for state in reversed(range(self.final)):
            own = slice(*self._firsts[state : state + 2])
            self._to_end[state] = (scores[own, 0] + self._to_end[self._ends[own]]).max()

    def follow(self, subset: _Subset, reached: float) -> Iterator[tuple[float, int, list[float], _Subset]]:
        """For each label: how far its best path is below the best of all, its scores, and its subset."""
        firsts = self._firsts[subset.states]
        counts = self._firsts[subset.states + 1] - firsts
        rows = np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        scores = np.repeat(subset.residues, counts, axis=0) + self._scores[rows]
        ends, labels = self._ends[rows], self._labels[rows]
        losses = self._to_end[0] - (reached + scores[:, 0] + self._to_end[ends])
        near = np.flatnonzero(losses <= self._beam)
        near = near[np.lexsort((losses[near], ends[near], labels[near]))]
        near = near[np.unique(labels[near].astype(int) * (self.final + 1) + ends[near], return_index=True)[1]]
        for first, last in pairwise([*np.unique(labels[near], return_index=True)[1], len(near)]):
            own = near[first:last]
            best = own[losses[own].argmin()]
            following = _Subset(ends[own], scores[own] - scores[best])
            yield float(losses[best]), int(labels[best]), scores[best].tolist(), following


def _connected(arcs: list[Arc], ranks: list[int], final: int) -> list[Arc]:
    """Without dead ends, and renumbered in order. An arc always leads to a subset of higher rank."""
    alive, kept = {final}, []
    for arc in sorted(arcs, key=lambda arc: -ranks[arc[0]]):
        if arc[1] in alive:
            alive.add(arc[0])
            kept.append(arc)
    numbers = {state: number for number, state in enumerate(sorted(alive, key=lambda s: (ranks[s], s)))}
    return sorted((numbers[arc[0]], numbers[arc[1]], *arc[2:]) for arc in kept)
