"""The one calibrated decision between the four relations."""

import gzip
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import lightgbm
import numpy as np

from voicefix.corpus.turn_line import Relation
from voicefix.files import read_json, write_json, write_lines
from voicefix.resolve.evidence import FEATURES, Evidence
from voicefix.resolve.request import RELATIONS, Wordings
from voicefix.training.logistic import Array
from voicefix.training.trees import as_text, predict

SETTINGS, TREES = "decision.json", "trees.txt.gz"


class Verdict(NamedTuple):
    relation: Relation
    request: str
    confidence: float  # the probability of the relation


@dataclass(frozen=True)
class Policy:
    """From the relations' probabilities to what is done."""

    thresholds: Mapping[Relation, float]  # for the score of repair's rewrite
    most_doubt: float  # a turn that is new with a higher probability is left as it is

    def __call__(self, probabilities: Array, wordings: Wordings) -> Verdict:
        relation = RELATIONS[int(probabilities.argmax())]
        request = wordings.under(relation, self.thresholds)
        if probabilities[0] > self.most_doubt:
            relation, request = "repeat" if relation == "repeat" else "new", wordings.plain["new"]
        return Verdict(relation, request, round(float(probabilities[RELATIONS.index(relation)]), 4))


@dataclass(frozen=True)
class Decision:
    trees: lightgbm.Booster
    temperature: float
    policy: Policy
    reply_words: Sequence[str]  # which the evidence was computed with

    def __call__(self, evidence: Evidence) -> Verdict:
        (logits,) = predict(self.trees, evidence.features[None], FEATURES)
        return self.policy(softmax(logits / self.temperature), evidence.wordings)

    def write(self, folder: Path) -> None:
        settings = {"temperature": self.temperature, "policy": vars(self.policy)}
        write_json(folder / SETTINGS, settings | {"reply_words": self.reply_words})
        write_lines(folder / TREES, [as_text(self.trees)])

    @classmethod
    def read(cls, folder: Path) -> Self:
        settings = read_json(folder / SETTINGS)
        trees = lightgbm.Booster(model_str=gzip.decompress((folder / TREES).read_bytes()).decode())
        return cls(trees, **settings | {"policy": Policy(**settings["policy"])})


def softmax(logits: Array) -> Array:
    return np.exp(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))
