"""Learn the decision from dev, which the tasks' models have not trained on, and from generated dialogs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Annotated, Any, Literal

import lightgbm
import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt
from scipy.optimize import minimize_scalar

from voicefix.corpus.turn_line import Relation
from voicefix.errors import InputError
from voicefix.parallel import parallel_map
from voicefix.resolve.decision import Decision, Policy, softmax
from voicefix.resolve.evidence import FEATURES, Evidence, Examiner, is_follow_up
from voicefix.resolve.request import RELATIONS, SAID_AGAIN, Request
from voicefix.resolve.truth import Case, Truth
from voicefix.scoring.wer import word_errors
from voicefix.training.config import Config, reproducible_lightgbm
from voicefix.training.logistic import Array

FOLDS, DIALOGS_A_BATCH = 4, 100
EVEN_ODDS = dict.fromkeys(SAID_AGAIN, 0.5)
THRESHOLDS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.05, 0.02, 0.0, 1.0)  # a tie goes to the earlier
DOUBTS = (0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05)


class ResolverConfig(Config):
    """See egs/resolve/conf/decision.yaml."""

    generated: int = Field(ge=100)
    generated_weight: PositiveFloat
    shares: Annotated[dict[Relation, PositiveFloat], Field(min_length=len(RELATIONS))]
    own_shares: bool
    most_rewritten: float = Field(ge=0, le=100)
    ignored: list[Literal[FEATURES]]  # type: ignore[valid-type]
    most_trees: PositiveInt
    lightgbm: dict[str, Any]


@dataclass(frozen=True)
class _Example:
    evidence: Evidence
    truth: Truth
    dialog: int


def train_decision(
    own: Sequence[list[Case]],
    generated: Sequence[list[Case]],
    parts: tuple[Path, Path],
    reply_words: Sequence[str],
    config: ResolverConfig,
    seed: int,
    jobs: int,
) -> Decision:
    """`parts` are the folders of repair and steering."""
    batches = [*batched(enumerate([*own, *generated]), DIALOGS_A_BATCH, strict=False)]
    found = parallel_map(partial(_teacher, parts, reply_words), batches, jobs, "batches of dialogs")
    examples = [example for batch in found for example in batch]
    labels = np.array([RELATIONS.index(example.truth.relation) for example in examples])
    dialogs = np.array([example.dialog for example in examples])
    weights = _weights(labels, dialogs >= len(own), config)

    trees, logits = _fit_trees(examples, labels, weights, dialogs % FOLDS, config, seed, jobs)
    temperature = _fit_temperature(logits, labels, weights)
    thresholds = {relation: _choose_threshold(relation, examples, weights) for relation in SAID_AGAIN}
    policy = _choose_policy(
        softmax(logits / temperature), examples, weights, thresholds, config.most_rewritten
    )
    return Decision(trees, temperature, policy, reply_words)


def _teacher(
    parts: tuple[Path, Path], reply_words: Sequence[str]
) -> Callable[[Sequence[tuple[int, list[Case]]]], list[_Example]]:
    examine = Examiner(*parts, reply_words)

    def teach(number: int, dialog: list[Case]) -> list[_Example]:
        """The request moves on by the true relations, in the words that the tasks would give it."""
        examples, request = [], Request.of(dialog[0].turn, dialog[0].text)
        for case in dialog[1:]:
            relation: Relation = "new"
            wording = case.text
            if case.truth and is_follow_up(request, case.text):
                evidence, relation = examine(request, case.turn.blind(), case.text), case.truth.relation
                wording = evidence.wordings.under(relation, EVEN_ODDS)
                if case.truth.form != "cued":  # the rule takes "no, X" for new, which it is not
                    examples.append(_Example(evidence, case.truth, number))
            request = request.followed_by(case.turn, case.text, relation, wording)
        return examples

    return lambda batch: [example for numbered in batch for example in teach(*numbered)]


def _weights(labels: np.ndarray, generated: np.ndarray, config: ResolverConfig) -> Array:
    shares = np.array([config.shares[relation] for relation in RELATIONS])
    weights = np.ones(len(labels))
    for members in [generated] if config.own_shares else [generated, ~generated]:
        counts = np.bincount(labels[members], minlength=len(RELATIONS))
        weights[members] = (shares / shares.sum() * counts.sum() / np.maximum(counts, 1))[labels[members]]
    return np.where(generated, config.generated_weight, 1) * weights


def _fit_trees(
    examples: Sequence[_Example],
    labels: np.ndarray,
    weights: Array,
    folds: np.ndarray,
    config: ResolverConfig,
    seed: int,
    threads: int,
) -> tuple[lightgbm.Booster, Array]:
    """The trees, and each example's logits from trees that have not seen its dialog."""
    names = [name for name in FEATURES if name not in config.ignored]
    table = np.array([example.evidence.features for example in examples])[:, [*map(FEATURES.index, names)]]
    dataset = lightgbm.Dataset(table, labels, weight=weights, feature_name=names, free_raw_data=False)
    task = {"objective": "multiclass", "num_class": len(RELATIONS), "metric": "multi_logloss"}
    parameters = reproducible_lightgbm(seed, threads) | task | config.lightgbm
    parts = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(FOLDS)]
    stopping = lightgbm.early_stopping(20, verbose=False)
    try:
        found = lightgbm.cv(
            parameters, dataset, config.most_trees, parts, callbacks=[stopping], return_cvbooster=True
        )
    except lightgbm.basic.LightGBMError as error:
        raise InputError(f"LightGBM refuses the decision's settings: {error}") from None
    held_out: Any = found["cvbooster"]
    size, logits = max(held_out.best_iteration, 1), np.empty((len(labels), len(RELATIONS)))
    for booster, (_, rows) in zip(held_out.boosters, parts, strict=True):
        logits[rows] = booster.predict(table[rows], num_iteration=size, raw_score=True)
    return lightgbm.train(parameters, dataset, size), logits


def _fit_temperature(logits: Array, labels: np.ndarray, weights: Array) -> float:
    def loss(temperature: float) -> float:
        return -float(weights @ np.log(softmax(logits / temperature)[np.arange(len(labels)), labels]))

    return round(float(minimize_scalar(loss, bounds=(0.5, 4), method="bounded").x), 3)


def _choose_threshold(relation: Relation, examples: Sequence[_Example], weights: Array) -> float:
    """The one that leaves the fewest errors in the requests of that relation."""
    known = [
        (weight, example.truth.request, example.evidence.wordings)
        for weight, example in zip(weights, examples, strict=True)
        if example.truth.relation == relation and example.truth.request is not None
    ]

    def errors(threshold: float) -> float:
        return sum(
            w * word_errors(meant, own.under(relation, {relation: threshold})) for w, meant, own in known
        )

    return min(THRESHOLDS, key=errors)


def _choose_policy(
    probabilities: Array,
    examples: Sequence[_Example],
    weights: Array,
    thresholds: Mapping[Relation, float],
    most_rewritten: float,
) -> Policy:
    """The boldest that changes few enough of the new requests."""
    new = [place for place, example in enumerate(examples) if example.truth.relation == "new"]
    wordings = [examples[place].evidence.wordings for place in new]
    for doubt in DOUBTS:
        policy = Policy(thresholds, doubt)
        changed = [
            policy(p, own).request != own.plain["new"]
            for p, own in zip(probabilities[new], wordings, strict=True)
        ]
        if 100 * np.average(changed, weights=weights[new]) <= most_rewritten:
            break
    return policy
