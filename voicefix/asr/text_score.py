"""The CTC probability of any text, summed as in the search: over all tokens that spell it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import regex
from numpy.typing import NDArray

LEAST = 1e-300  # against the likeliest path, for a text that the tokens cannot spell


class TextScorer:
    def __init__(self, pieces: Sequence[str], blank: int) -> None:
        self._blank = blank
        self._tokens = defaultdict(list)  # by what they add to a normalised text
        for token, piece in enumerate(pieces):
            if token != blank:
                self._tokens[regex.sub(r"[^\w' ]", "", piece.lower())].append(token)
        self._longest = max(map(len, self._tokens))

    def __call__(self, log_posteriors: NDArray[np.float32], texts: Sequence[str]) -> NDArray[np.float64]:
        """Natural logs. The forward algorithm runs on all texts at once, with a node before each letter."""
        spelled = [f"{text} ".lstrip() for text in texts]
        sizes = np.array([len(text) + 1 for text in spelled])
        firsts = np.cumsum(sizes) - sizes
        arcs = [
            (f + s, f + e, t)
            for f, text in zip(firsts.tolist(), spelled, strict=True)
            for s, e, t in self._arcs(text)
        ]
        starts, ends, tokens = np.array(arcs, int).reshape(-1, 3).T
        # A token cannot follow itself without a blank, so what arrives at a node is also summed by token.
        width = log_posteriors.shape[1]
        pairs, places = np.unique(np.r_[starts * width + tokens, ends * width + tokens], return_inverse=True)
        leaving, arriving = places.reshape(2, -1)

        peaks = log_posteriors.max(axis=1, keepdims=True).astype(float)
        in_blank, in_arc = np.zeros(sizes.sum()), np.zeros(len(arcs))
        in_blank[firsts] = 1.0
        for frame in np.exp(log_posteriors - peaks):
            arrived = np.bincount(ends, in_arc, len(in_blank))
            from_others = arrived[starts] - np.bincount(arriving, in_arc, len(pairs))[leaving]
            in_arc = (in_arc + in_blank[starts] + from_others) * frame[tokens]
            in_blank = (in_blank + arrived) * frame[self._blank]
        reached, lasts = in_blank + np.bincount(ends, in_arc, len(in_blank)), firsts + sizes - 1
        totals = reached[lasts] + np.where(sizes > 1, reached[lasts - 1], 0)  # the last space may be missing
        return np.log(np.maximum(totals, LEAST)) + peaks.sum()

    def _arcs(self, text: str) -> Iterator[tuple[int, int, int]]:
        for start in range(len(text) + 1):
            between_words = not start or text[start - 1] == " "
            for end in range(start, min(start + self._longest, len(text)) + 1):
                letters = text[start:end]
                for piece in (letters, f" {letters}") if between_words else (letters,):
                    for token in self._tokens.get(piece, ()):
                        yield start, end, token
