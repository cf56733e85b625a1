"""One row's LambdaMART ranker, with its leaning towards the first pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
from numpy.typing import NDArray

from voicefix.files import replace_text
from voicefix.training.lists import Examples
from voicefix.training.trees import as_text, feature_names, predict, read_trees


@dataclass(frozen=True)
class Ranker:
    trees: lightgbm.Booster
    margin: float = 0.0  # by which a candidate has to outscore the 1-best

    @classmethod
    def read(cls, folder: Path, system: str, margin: float) -> Ranker:
        return cls(read_trees(folder / f"{system}.txt"), margin)

    def write(self, folder: Path, system: str) -> None:
        replace_text(folder / f"{system}.txt", as_text(self.trees))

    def scores(self, examples: Examples, threads: int = 1) -> NDArray[np.floating]:
        return predict(self.trees, examples.features, feature_names(self.trees), threads)

    def __call__(self, examples: Examples, threads: int = 1) -> NDArray[np.int64]:
        (places,) = winners(examples, self.scores(examples, threads), [self.margin])
        return places


def winners(
    examples: Examples, scores: NDArray[np.floating], margins: Sequence[float]
) -> list[NDArray[np.int64]]:
    """For each margin, the place of each turn's chosen candidate."""
    best = examples.choose(scores) if len(scores) else examples.sizes
    of_first, of_best = scores[examples.starts], scores[examples.starts + best]
    return [np.where(of_best > of_first + margin, best, 0) for margin in margins]
