"""Train the ranker and the gate of `final`. Dev chooses their sizes, the calibration and the threshold."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat, PositiveInt

from voicefix.errors import InputError, NotApplicable
from voicefix.files import read_json
from voicefix.progress import track
from voicefix.repair.chooser import GATE_FEATURES, Chooser, gate_table
from voicefix.repair.curve import FALSE_ALARM_LIMIT, Outcomes, trace
from voicefix.repair.features import FEATURES, FROM_AUDIO
from voicefix.repair.pairs import RepairPair, read_repair_pairs
from voicefix.repair.repairer import write_chooser
from voicefix.training.config import Config, reproducible_lightgbm
from voicefix.training.lambdamart import RankerConfig, TrainingLists, Trial, refit_ranker, tune_ranker
from voicefix.training.lists import Examples
from voicefix.training.logistic import Array, fit_logistic
from voicefix.training.trees import predict

log = logging.getLogger(__name__)

FEWEST_FOR_CALIBRATION = 10  # pairs of each class
EVEN_ODDS = 0.5
HARMLESS_WEIGHT = 0.1  # of a correction whose rewrite has as many errors as before


class GateConfig(Config):
    most_trees: PositiveInt
    patience: PositiveInt
    lightgbm: dict[str, Any]


class RepairerConfig(Config):
    generated_weight: PositiveFloat
    ranker: RankerConfig
    gate: GateConfig


class _GateExamples(NamedTuple):
    table: Array
    wanted: NDArray[np.bool_]
    weights: Array


@dataclass(frozen=True)
class LabelledSet:
    pairs: Sequence[RepairPair]
    examples: Examples

    @classmethod
    def read(cls, material: Path, examples: Path, name: str) -> LabelledSet:
        both = cls(read_repair_pairs(material, name), Examples.read(examples / name))
        return both.select(np.array([pair.correction is not None for pair in both.pairs], bool))

    def select(self, members: NDArray[np.bool_]) -> LabelledSet:
        return LabelledSet(
            [self.pairs[place] for place in np.flatnonzero(members).tolist()], self.examples.select(members)
        )

    def field(self, name: str) -> NDArray:
        return np.array([getattr(pair, name) for pair in self.pairs])

    def outcomes(self, places: NDArray[np.int64], scores: Array) -> Outcomes:
        errors, starts = self.examples.errors, self.examples.starts
        return Outcomes(
            self.field("correction").astype(bool), errors[starts], errors[starts + places], places > 0, scores
        )

    def without(self, features: Sequence[str]) -> LabelledSet:
        if not features:
            return self
        table = self.examples.features.copy()
        table[:, [*map(FEATURES.index, features)]] = np.nan
        return replace(self, examples=replace(self.examples, features=table))


def train_repairers(
    material: Path, examples: Path, output: Path, config: RepairerConfig, seed: int, threads: int
) -> None:
    """Write `final`, and if the corpus has stressed words, `text_only` without them and the effort."""
    train, dev, typed = (LabelledSet.read(material, examples, name) for name in ("train", "dev", "typed_dev"))
    train = train.select(train.field("form") != "cued")
    systems: dict[str, Sequence[str]] = {"final": ()}
    if any(pair.second.stress for pair in train.pairs):
        systems["text_only"] = FROM_AUDIO
    for name, left_out in systems.items():
        chooser, threshold = fit_repairer(
            train.without(left_out), dev.without(left_out), typed.without(left_out), config, seed, threads
        )
        write_chooser(output / name, chooser, threshold, read_json(examples / "describer.json"))
    shutil.copytree(examples / "knowledge", output / "final" / "knowledge")


def fit_repairer(
    train: LabelledSet, dev: LabelledSet, typed: LabelledSet, config: RepairerConfig, seed: int, threads: int
) -> tuple[Chooser, float | None]:
    if not len((lists := _lists(train, config)).examples.sizes):
        raise NotApplicable("train is too small to give corrections to learn from")
    tuning = dev if dev.field("correction").any() else typed
    trial = tune_ranker(lists, _lists(tuning, config).examples, config.ranker, seed, threads)
    ranker = lightgbm.Booster(model_str=trial.model)

    def checked_on(own: LabelledSet) -> _GateExamples:
        return _gate_examples(own, predict(ranker, own.examples.features, FEATURES, threads), config)

    held_out = _gate_examples(train, _held_out_scores(train, trial, ranker, config, threads), config)
    on_dev = checked_on(dev)
    gate = _fit_gate(held_out, on_dev if tuning is dev else checked_on(tuning), config.gate, seed, threads)
    table, wanted, _ = on_dev
    calibration = (1.0, 0.0)
    if min(wanted.sum(), (~wanted).sum()) >= FEWEST_FOR_CALIBRATION:
        slope, intercept = fit_logistic(
            predict(gate, table, GATE_FEATURES)[:, None], wanted.astype(float), 0.1
        )
        calibration = (float(slope), float(intercept))
    chooser = Chooser(ranker, gate, calibration)
    curve = trace(dev.outcomes(*chooser(dev.examples)))
    threshold = curve.best_within(FALSE_ALARM_LIMIT)
    # On an easy dev set the best threshold is high by chance, so even odds are enough if the limit holds.
    if threshold is not None and curve.false_alarms[curve.at_threshold(EVEN_ODDS)] <= FALSE_ALARM_LIMIT:
        threshold = min(threshold, EVEN_ODDS)
    return chooser, threshold


def _weights(labelled: LabelledSet, config: RepairerConfig) -> Array:
    return np.where(labelled.field("generated"), config.generated_weight, 1.0)


def _lists(
    labelled: LabelledSet, config: RepairerConfig, among: NDArray[np.bool_] | bool = True
) -> TrainingLists:
    """The ranker answers "what was said, if this is a correction?", so it learns from corrections alone."""
    members = labelled.field("correction").astype(bool) & labelled.examples.informative & among
    return TrainingLists(labelled.examples.select(members), FEATURES, _weights(labelled, config)[members])


def _held_out_scores(
    train: LabelledSet, trial: Trial, ranker: lightgbm.Booster, config: RepairerConfig, threads: int
) -> Array:
    """The gate must see the choices of a ranker that did not train on the pair."""
    folds, scores = train.field("fold"), np.empty(len(train.examples.errors))
    for fold in track(np.unique(folds).tolist(), "folds"):
        others, rows = _lists(train, config, folds != fold), np.repeat(folds == fold, train.examples.sizes)
        own = refit_ranker(others, trial) if len(others.examples.sizes) else ranker
        scores[rows] = predict(own, train.examples.features[rows], FEATURES, threads)
    return scores


def _gate_examples(labelled: LabelledSet, scores: Array, config: RepairerConfig) -> _GateExamples:
    """Of the pairs that the ranker would change."""
    places, table = gate_table(labelled.examples, scores)
    outcomes = labelled.outcomes(places, np.zeros(len(places)))
    gains, changed = outcomes.before - outcomes.after, outcomes.changed
    # A correction counts by the errors at stake, and any other pair as one false alarm.
    weights = np.where(outcomes.correction, np.maximum(np.abs(gains), HARMLESS_WEIGHT), 1.0)
    weights *= _weights(labelled, config)
    return _GateExamples(table[changed], outcomes.wanted[changed], weights[changed])


def _fit_gate(
    train: _GateExamples, dev: _GateExamples, config: GateConfig, seed: int, threads: int
) -> lightgbm.Booster:
    table, wanted, weights = train
    if wanted.all() or not wanted.any():
        raise NotApplicable("train is too small to give both wanted and unwanted rewrites")
    parameters = reproducible_lightgbm(seed, threads) | {"objective": "binary", "metric": "binary_logloss"}
    dataset = lightgbm.Dataset(table, wanted, weight=weights, feature_name=[*GATE_FEATURES])
    checked = [lightgbm.Dataset(dev.table, dev.wanted, dataset, dev.weights)] if len(dev.table) else []
    stopping = [lightgbm.early_stopping(config.patience, verbose=False)] if checked else []
    try:
        gate = lightgbm.train(
            parameters | config.lightgbm, dataset, config.most_trees, checked, callbacks=[*stopping]
        )
    except lightgbm.basic.LightGBMError as error:
        raise InputError(f"LightGBM refuses the gate's settings: {error}") from None
    log.debug("the gate has %d trees", gate.num_trees())
    return gate
