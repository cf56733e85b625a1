"""Ranking examples as they are stored: one row a hypothesis."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

NO_REFERENCE = -1


@dataclass(frozen=True)
class Examples:
    features: NDArray[np.floating]  # (hypotheses, columns)
    errors: NDArray[np.int64]  # (hypotheses,): word errors, or NO_REFERENCE
    sizes: NDArray[np.int64]  # (turns,): the length of each list

    @classmethod
    def read(cls, folder: Path) -> Examples:
        """The features are mapped, so that processes share them."""
        features = np.load(folder / "features.npy", mmap_mode="r").view(np.ndarray)
        return cls(features, np.load(folder / "errors.npy"), np.load(folder / "sizes.npy"))

    @property
    def starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.sizes) - self.sizes

    def select(self, turns: NDArray[np.bool_]) -> Examples:
        if np.all(turns):
            return self
        rows = np.repeat(turns, self.sizes)
        return Examples(self.features[rows], self.errors[rows], self.sizes[turns])

    def with_references(self) -> Examples:
        return self.select(self.errors[self.starts] != NO_REFERENCE)

    @property
    def informative(self) -> NDArray[np.bool_]:
        """A list whose hypotheses are all equally wrong teaches no order."""
        return np.maximum.reduceat(self.errors, self.starts) > np.minimum.reduceat(self.errors, self.starts)

    def for_each_row(self, reduction: np.ufunc, values: NDArray) -> NDArray:
        """Reduce `values` over each list, and give the result to each of its rows."""
        return np.repeat(reduction.reduceat(values, self.starts), self.sizes)

    def choose(self, scores: NDArray) -> NDArray[np.int64]:
        """The place in each list of its highest score. Ties go to the first pass's order."""
        best_rows = np.flatnonzero(scores == self.for_each_row(np.maximum, scores))
        return best_rows[np.searchsorted(best_rows, self.starts)] - self.starts

    def errors_of(self, choices: NDArray[np.int64]) -> int:
        return int(self.errors[self.starts + choices].sum())
