"""The feature groups of Kulkarni et al.'s Table 5."""

import math
from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np

from voicefix.files import read_json, write_json
from voicefix.lm.estimate import write_arpa
from voicefix.lm.model import LanguageModel
from voicefix.phonetics.distance import metaphone_distance, phonetic_distance
from voicefix.rescore.lessons import Lessons
from voicefix.rescore.sheet import FeatureGroup, Features, Models, Sheet, against_first

LM_ORDERS = (2, 4)
OF_A_TEXT = (
    *("words", "letters", "unknown_words", "log_train_count"),
    *(f"lm{order}{summary}" for order in LM_ORDERS for summary in ("", "_per_word", "_worst_word")),
)


class Standard(FeatureGroup):
    """What is known without a dialog: first-pass scores, in-domain language models, length, consensus."""

    system = "standard"
    title = "Standard features"
    reads_long_turns = True

    @classmethod
    def learn(cls, lessons: Lessons, folder: Path) -> None:
        write_json(folder / "references.json", Counter(lessons.references))
        for order in LM_ORDERS:
            write_arpa(folder / f"lm{order}.arpa", lessons.references, order)

    def __init__(self, models: Models) -> None:
        self._references = Counter(read_json(models.folder / "references.json"))
        self._models = [LanguageModel(models.folder / f"lm{order}.arpa") for order in LM_ORDERS]
        self._measured = lru_cache(1 << 14)(self._measure)

    def __call__(self, sheet: Sheet) -> Features:
        listed = sheet.listed
        scores = np.full((len(sheet.texts), 4), np.nan)  # a new candidate has none
        scores[:listed] = np.array(
            [[h.score, h.acoustic, h.lm, n] for n, h in enumerate(sheet.turn.hypotheses)], float
        )
        posteriors = np.exp(scores[:, 0] - np.logaddexp.reduce(scores[:listed, 0]))
        distances = sheet.distances[:, :listed]
        compared = {
            "score": scores[:, 0],
            "acoustic": scores[:, 1],
            "first_pass_lm": scores[:, 2],
            "expected_errors": distances @ posteriors[:listed],
            "mean_distance": distances.mean(axis=1),
            **dict(zip(OF_A_TEXT, np.array([*map(self._measured, sheet.texts)]).T, strict=True)),
        }
        return {
            **compared,
            **against_first(compared),
            **{
                f"{name}_minus_max": own - own[:listed].max()
                for name, own in compared.items()
                if "lm" in name
            },
            "rank": scores[:, 3],
            "posterior": posteriors,
            "first_posterior": posteriors[0],
            "distance_to_first": distances[:, 0],
        }

    def _measure(self, text: str) -> list[float]:
        """OF_A_TEXT"""
        unknown = len(self._models[0].unknown_words(text))
        row = [len(text.split()), len(text), unknown, math.log1p(self._references[text])]
        for model in self._models:
            scores = model.word_log_probabilities(text)
            row += [sum(scores), sum(scores) / len(scores), min(scores)]
        return row


class Hyperarticulation(FeatureGroup):
    """Table 4: the output of stage 4's final detector."""

    system = "hyperarticulation"
    title = "+ hyperarticulation detector"
    needs = "previous turn"
    reads_long_turns = True

    def __call__(self, sheet: Sheet) -> Features:
        effort = sheet.turn.effort
        return {} if effort is None else {"probability": effort, "label": effort >= 0.5}


class QuerySimilarity(FeatureGroup):
    """Table 4: how closely this query repeats the previous one."""

    system = "query_similarity"
    title = "+ query similarity"
    needs = "previous turn"
    reads_long_turns = True

    def __call__(self, sheet: Sheet) -> Features:
        turn, previous = sheet.turn, sheet.query.earlier[0]
        return {
            "metaphone_distance": metaphone_distance(previous.best, turn.best),
            "phonetic_distance": phonetic_distance(previous.best, turn.best),
            "q2_in_nbest_q1": any(hypothesis.text == turn.best for hypothesis in previous.hypotheses),
        }


class CandidateEqualsPrevious(FeatureGroup):
    """Table 4's last feature, which completes the paper's system."""

    system = "paper"
    title = "+ candidate equals previous query"
    needs = "previous turn"
    reads_long_turns = True

    def __call__(self, sheet: Sheet) -> Features:
        previous = sheet.query.earlier[0].best
        return {"equals_previous_query": [text == previous for text in sheet.texts]}
