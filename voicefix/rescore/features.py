"""The ranker's feature groups. Each is one row of the results, and includes the groups above it.

To add a row, write a FeatureGroup here and append it to GROUPS.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from voicefix.corpus.turn import Turn
from voicefix.lm.model import LanguageModel
from voicefix.phonetics.distance import metaphone_distance, phonetic_distance

# name: one value for each hypothesis, or one for the whole turn. What is left out is missing.
Features = Mapping[str, ArrayLike]


class FeatureGroup:
    system: ClassVar[str]  # the folder for this row's output
    title: ClassVar[str]
    needs_previous_turn: ClassVar[bool] = False  # if so, it is called only for turns that have one

    def __init__(self, train: Sequence[Turn]) -> None:
        """Learn from turns with references. They never include a turn that this instance is asked about."""

    def __call__(self, turn: Turn, previous: Turn | None) -> Features:
        """Describe `turn.hypotheses`. Neither turn has its reference."""
        raise NotImplementedError


class Standard(FeatureGroup):
    """What is known without a dialog: first-pass scores, in-domain language models, length, consensus."""

    system = "standard"
    title = "Standard features"
    LM_ORDERS = (2, 4)

    def __init__(self, train: Sequence[Turn]) -> None:
        self._references = Counter(turn.reference or "" for turn in train)
        self._models = {
            order: LanguageModel.train(self._references.elements(), order) for order in self.LM_ORDERS
        }

    def __call__(self, turn: Turn, previous: Turn | None) -> Features:
        texts = [hypothesis.text for hypothesis in turn.hypotheses]
        words = [text.split() for text in texts]
        scores = np.array([[h.score, h.acoustic, h.lm] for h in turn.hypotheses], dtype=float)
        posteriors = np.exp(scores[:, 0] - np.logaddexp.reduce(scores[:, 0]))
        distances = cdist(words, words, scorer=Levenshtein.distance)
        lengths = np.array([len(hypothesis) for hypothesis in words])
        # Trees compare a hypothesis with thresholds, not with its rivals, so these also come as differences.
        compared = {
            "score": scores[:, 0],
            "acoustic": scores[:, 1],
            "first_pass_lm": scores[:, 2],
            "words": lengths,
            "letters": np.array([len(text) for text in texts]),
            "expected_errors": distances @ posteriors,
            "mean_distance": distances.mean(axis=1),
            "unknown_words": np.array([len(self._models[2].unknown_words(text)) for text in texts]),
            "log_train_count": np.array([math.log1p(self._references[text]) for text in texts]),
        }
        for order, model in self._models.items():
            word_scores = [model.word_log_probabilities(text) for text in texts]
            compared[f"lm{order}"] = np.array([sum(row) for row in word_scores])
            compared[f"lm{order}_per_word"] = compared[f"lm{order}"] / (lengths + 1)
            compared[f"lm{order}_worst_word"] = np.array([min(row) for row in word_scores])
        return {
            **compared,
            **{f"{name}_minus_first": values - values[0] for name, values in compared.items()},
            **{
                f"{name}_minus_max": values - values.max()
                for name, values in compared.items()
                if "lm" in name
            },
            "rank": np.arange(len(texts)),
            "posterior": posteriors,
            "first_posterior": posteriors[0],
            "distance_to_first": distances[0],
        }


class Hyperarticulation(FeatureGroup):
    """Table 4: the output of stage 4's final detector."""

    system = "hyperarticulation"
    title = "+ hyperarticulation detector"
    needs_previous_turn = True

    def __call__(self, turn: Turn, previous: Turn | None) -> Features:
        return {} if turn.effort is None else {"probability": turn.effort, "label": turn.effort >= 0.5}


class QuerySimilarity(FeatureGroup):
    """Table 4: how closely this query repeats the previous one."""

    system = "query_similarity"
    title = "+ query similarity"
    needs_previous_turn = True

    def __call__(self, turn: Turn, previous: Turn | None) -> Features:
        assert previous
        return {
            "metaphone_distance": metaphone_distance(previous.best, turn.best),
            "phonetic_distance": phonetic_distance(previous.best, turn.best),
            "q2_in_nbest_q1": any(hypothesis.text == turn.best for hypothesis in previous.hypotheses),
        }


class CandidateEqualsPrevious(FeatureGroup):
    """Table 4's last feature, which completes the paper's system."""

    system = "paper"
    title = "+ candidate equals previous query"
    needs_previous_turn = True

    def __call__(self, turn: Turn, previous: Turn | None) -> Features:
        assert previous
        return {"equals_previous_query": [hypothesis.text == previous.best for hypothesis in turn.hypotheses]}


GROUPS: list[type[FeatureGroup]] = [Standard, Hyperarticulation, QuerySimilarity, CandidateEqualsPrevious]
