"""One turn's candidates, and the models and partial results that the feature groups share."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from voicefix.corpus.query import Query
from voicefix.corrector.model import Correction, Corrector
from voicefix.guess.edits import Edit, Editor
from voicefix.guess.expectation import Expectation
from voicefix.guess.knowledge import Knowledge
from voicefix.guess.lists import list_posteriors, word_chances
from voicefix.rescore.lessons import Lessons

KNOWLEDGE, CORRECTOR = "knowledge", "corrector"
# name: one value for each candidate, or one for the whole turn. What is left out is missing.
Features = Mapping[str, ArrayLike]


class Models:
    """A folder of what was learned from train. Each part is loaded when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.folder / KNOWLEDGE)

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.knowledge)

    @cached_property
    def corrector(self) -> Corrector:
        return Corrector(self.folder / CORRECTOR, self.knowledge.scale)


class Sheet:
    def __init__(
        self, query: Query, models: Models, log_posteriors: NDArray[np.float32] | None = None
    ) -> None:
        self.query, self._models = query.blind(), models
        self.turn, self.previous = self.query.turn, self.query.previous
        self.log_posteriors = log_posteriors  # (frames, tokens), from the recogniser
        self.texts = [hypothesis.text for hypothesis in self.turn.hypotheses]  # the list, then the proposals
        self.listed = len(self.texts)
        self.proposals: dict[str, list[str]] = {}  # by system, best first
        self.sizes: dict[str, int] = {}  # by system: how many of `texts` it chooses among
        self.edits: list[tuple[Edit, float]] = []  # of the 1-best; each source adds its own

    def add(self, system: str, proposals: Iterable[str]) -> None:
        self.proposals[system] = [*dict.fromkeys(proposals)]
        known = set(self.texts)
        self.texts += [text for text in self.proposals[system] if text not in known]
        self.sizes[system] = len(self.texts)

    @cached_property
    def posteriors(self) -> dict[str, float]:
        return list_posteriors(self.turn, self._models.knowledge.scale)

    @cached_property
    def chances(self) -> dict[str, float]:
        return word_chances(self.posteriors)

    @cached_property
    def expected(self) -> Expectation:
        return self._models.knowledge.expectation(self.turn)

    @cached_property
    def correction(self) -> Correction:
        return Correction(self._models.corrector, self.query)

    # What follows covers all candidates, so only features may read it.

    @cached_property
    def words(self) -> list[list[str]]:
        return [text.split() for text in self.texts]

    @cached_property
    def distances(self) -> NDArray[np.int32]:
        """(candidates, candidates): word edits."""
        return cdist(self.words, self.words, scorer=Levenshtein.distance)

    @cached_property
    def neural_chances(self) -> list[list[float]]:
        """The corrector's probability for each word of each candidate, and for its end."""
        return self.correction.score(self.texts)

    @cached_property
    def neural_scores(self) -> NDArray[np.float64]:
        return np.array([sum(map(math.log, chances)) for chances in self.neural_chances])

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """The candidates' words, numbered."""
        words = dict.fromkeys(word for own in self.words for word in own)
        return {word: number for number, word in enumerate(words)}

    @cached_property
    def counts(self) -> NDArray[np.float64]:
        """(candidates, vocabulary)"""
        width = len(self.vocabulary)
        cells = [row * width + self.vocabulary[word] for row, own in enumerate(self.words) for word in own]
        counts = np.bincount(np.array(cells, int), minlength=len(self.texts) * width)
        return counts.reshape(len(self.texts), width).astype(float)


class FeatureGroup:
    """One row of the results: more features, and perhaps more candidates."""

    system: ClassVar[str]  # the folder for this row's output
    title: ClassVar[str]
    # "previous turn", "corrector", "audio" or "lattice"; without it, the group is not called
    needs: ClassVar[str | None] = None
    reads_long_turns: ClassVar[bool] = False

    @classmethod
    def learn(cls, lessons: Lessons, folder: Path) -> None:
        """Write what `__init__` reads. The lessons never include a turn that it will be asked about."""

    def __init__(self, models: Models) -> None:
        self.models = models

    def propose(self, sheet: Sheet) -> Iterable[str]:
        return ()

    def __call__(self, sheet: Sheet) -> Features:
        """Describe `sheet.texts`. No turn on the sheet has its reference."""
        raise NotImplementedError


def against_first(values: Mapping[str, ArrayLike]) -> dict[str, NDArray[np.float64]]:
    """Trees compare a candidate with thresholds, not with its rivals, so most features are differences."""
    arrays = {name: np.asarray(own, float) for name, own in values.items()}
    return {f"{name}_minus_first": own - own[0] for name, own in arrays.items()}
