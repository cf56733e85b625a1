"""A turn's word lattice, and what is read off it: its best texts, its word posteriors and its oracle."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from math import exp, inf
from typing import NamedTuple

import numpy as np


class Arc(NamedTuple):
    start: int
    end: int  # greater than `start`
    word: str  # empty on an arc into the final state, and for what normalisation drops
    score: float  # what the search maximised, in nats
    acoustic: float
    lm: float


class Path(NamedTuple):
    text: str
    score: float
    acoustic: float
    lm: float


@dataclass(frozen=True, slots=True)
class Lattice:
    """From state 0 to the highest. Scores belong to whole paths, and may lie on any of their arcs."""

    packed: bytes  # the arcs, by their start; as objects, a corpus's would fill the memory

    @classmethod
    def of(cls, arcs: Iterable[Sequence]) -> Lattice:
        return cls(zlib.compress(json.dumps([*arcs]).encode(), 1))

    @property
    def arcs(self) -> tuple[Arc, ...]:
        return _unpack(self.packed)

    @property
    def final(self) -> int:
        return max(arc.end for arc in self.arcs)

    def paths(self) -> Iterator[Path]:
        """Best first, by A* with exact estimates."""
        final, to_end = self.final, self._to_end(max)
        leaving = defaultdict(list)
        for arc in self.arcs:
            leaving[arc.start].append(arc)
        # Of equal estimates, the farthest state goes first, so that ties cannot make the search broad.
        queue = [(0.0, 0, Path("", 0.0, 0.0, 0.0))]
        while queue:
            loss, state, path = heappop(queue)
            if -state == final:
                yield path
            for arc in leaving[-state]:
                text = f"{path.text} {arc.word}".strip()
                longer = Path(text, path.score + arc.score, path.acoustic + arc.acoustic, path.lm + arc.lm)
                heappush(
                    queue, (loss + (to_end[arc.start] - (arc.score + to_end[arc.end])), -arc.end, longer)
                )

    def word_posteriors(self) -> dict[str, float]:
        """How often each word is expected in the text: the posteriors of its arcs, summed."""
        to_end = self._to_end(np.logaddexp)
        reached = [1.0] + [0.0] * self.final
        counts: defaultdict[str, float] = defaultdict(float)
        for arc in self.arcs:
            posterior = reached[arc.start] * exp(arc.score + to_end[arc.end] - to_end[arc.start])
            reached[arc.end] += posterior
            for word in arc.word.split():
                counts[word] += posterior
        return dict(counts)

    def log_posteriors(self, texts: Sequence[str]) -> list[float]:
        """For each text, that of its best path; -inf if it has none."""
        final, total = self.final, self._to_end(np.logaddexp)[0]
        steps = [(arc, arc.word.split()) for arc in self.arcs]
        found = []
        for words in map(str.split, texts):
            best: defaultdict[int, dict[int, float]] = defaultdict(dict, {0: {0: 0.0}})  # by words read
            for arc, own in steps:
                for read, score in best[arc.start].items():
                    if words[read : (after := read + len(own))] == own:
                        best[arc.end][after] = max(best[arc.end].get(after, -inf), score + arc.score)
            found.append(best[final].get(len(words), -inf) - total)
        return found

    def nearest(self, reference: str) -> str:
        """The oracle: a text with the fewest word errors."""
        said = reference.split()
        # For each state and each beginning of the reference, the fewest errors and a text that has them.
        rows = {0: [(count, "") for count in range(len(said) + 1)]}
        for arc in self.arcs:
            row = rows[arc.start]
            for word in arc.word.split():
                above, row = row, [(row[0][0] + 1, f"{row[0][1]} {word}")]
                for wanted, diagonal, over in zip(said, above, above[1:], strict=False):
                    errors, text = min((diagonal[0] + (word != wanted), diagonal[1]), (over[0] + 1, over[1]))
                    row.append(min((errors, f"{text} {word}"), (row[-1][0] + 1, row[-1][1])))
            rows[arc.end] = [*map(min, rows.get(arc.end, row), row, strict=True)]
        return rows[self.final][-1][1].strip()

    def _to_end(self, add: Callable[[float, float], float]) -> list[float]:
        scores = [-inf] * self.final + [0.0]
        for arc in reversed(self.arcs):
            scores[arc.start] = float(add(scores[arc.start], arc.score + scores[arc.end]))
        return scores


@lru_cache(1)
def _unpack(packed: bytes) -> tuple[Arc, ...]:
    return tuple(map(Arc._make, json.loads(zlib.decompress(packed))))
