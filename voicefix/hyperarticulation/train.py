"""Train every detector, and score each pair with models that have not seen its speaker's labels."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from voicefix.errors import NotApplicable
from voicefix.files import write_json
from voicefix.hyperarticulation.detector import PRETRAINED, Detector
from voicefix.hyperarticulation.fit import FEWEST_OF_A_CLASS, DetectorConfig, Fitter, Mask, has_both_classes
from voicefix.hyperarticulation.systems import FINALISTS, SYSTEMS
from voicefix.hyperarticulation.tables import PairExamples
from voicefix.parallel import parallel_map
from voicefix.training.logistic import Array, log_losses

log = logging.getLogger(__name__)

TOO_FEW = f"train has fewer than {FEWEST_OF_A_CLASS} labelled pairs of one class"


@dataclass(frozen=True)
class _Round:
    """The pairs to learn from, and those to score. There is one round, or one more than there are folds."""

    train: Mask
    dev: Mask
    scored: Mask


@dataclass(frozen=True)
class _Outcome:
    detectors: dict[str, Detector]
    final: str
    out_of_fold: Array  # final's logits for the round's train
    stress: Array  # for every paired word; out of fold in train


def train_detectors(
    source: Path, output: Path, config: DetectorConfig, seed: int, jobs: int, shipped_only: bool = False
) -> None:
    examples = PairExamples.read(source)
    rounds = _plan(examples)
    trainable = all(has_both_classes(examples.column("label")[round_.train]) for round_ in rounds)
    untrained = "--detector asks for that" if shipped_only else None if trainable else TOO_FEW
    if untrained and not examples.about["has_audio"]:
        raise NotApplicable("the shipped detector needs audio" if shipped_only else TOO_FEW)
    if untrained:
        log.info("only the shipped detector is applied: %s", untrained)
    worker = partial(_Trainer, source, config, seed, not untrained)
    outcomes = list(parallel_map(worker, rounds, jobs, "rounds"))

    whole, pair_of_word = outcomes[0], examples.pair_of_word()
    shape = (2, len(examples.records))  # forward and reversed
    logits = {name: np.full(shape, np.nan) for name in whole.detectors}
    logits["final"][0, rounds[0].train] = whole.out_of_fold
    stress = whole.stress.copy()
    for round_, outcome in zip(rounds, outcomes, strict=True):
        own, change = round_.scored, examples.hidden_change[round_.scored]
        for name, detector in outcome.detectors.items():
            logits[name][0, own] = detector.logits(examples.features[own], change)
            logits[name][1, own] = detector.logits(examples.reversed_features[own], -change)
        stress[own[pair_of_word]] = outcome.stress[own[pair_of_word]]

    for name, detector in whole.detectors.items():
        detector.write(output / name)
    np.savez(output / "logits.npz", **logits)  # type: ignore[arg-type]
    np.save(output / "stress.npy", stress)
    finals = Counter(outcome.final for outcome in outcomes[1:] or outcomes)
    write_json(output / "choice.json", {"final": finals, "untrained": untrained})


def _plan(examples: PairExamples) -> list[_Round]:
    """The first round gives the models that are kept."""
    splits, folds = examples.column("split"), examples.column("fold")
    in_folds, none = ~np.isnan(folds), np.zeros(len(splits), bool)
    if not in_folds.any():
        return [_Round(splits == "train", splits == "dev", splits != "train")]
    # Unlabelled pairs go with their speaker's fold.
    speakers = examples.column("speaker")
    fold_of_speaker = dict(zip(speakers[in_folds], folds[in_folds], strict=True))
    folds = np.where(in_folds, folds, [fold_of_speaker.get(speaker, np.nan) for speaker in speakers])
    in_folds = ~np.isnan(folds)
    held_out = (folds == fold for fold in np.unique(folds[in_folds]))
    return [_Round(in_folds, none, ~in_folds), *(_Round(in_folds & ~own, none, own) for own in held_out)]


class _Trainer:
    def __init__(self, source: Path, config: DetectorConfig, seed: int, trainable: bool) -> None:
        self._examples = PairExamples.read(source)
        self._fitter = Fitter(self._examples, config, seed)
        self._trainable = trainable
        self._pretrained = Detector.read(PRETRAINED) if self._examples.about["has_audio"] else None

    def __call__(self, round_: _Round) -> _Outcome:
        examples, train = self._examples, round_.train
        detectors, finalists = {}, {}
        for system in SYSTEMS if self._trainable else ():
            if examples.about["has_audio"] or not system.needs_audio:
                detectors[system.name] = self._fitter.fit(system, train)
            if system.name in FINALISTS:
                finalists[system.name] = self._fitter.calibrate(detectors[system.name], system, train)
            if system.beyond_paper:
                detectors[system.name] = finalists[system.name][0]
        if self._pretrained:
            detectors["pretrained"] = self._pretrained
            logits = self._pretrained.logits(examples.features[train], examples.hidden_change[train])
            finalists["pretrained"] = (self._pretrained, logits)

        final = min(finalists, key=lambda name: self._loss(*finalists[name], round_))
        detectors["final"], stress = self._with_stress(finalists[final][0], train)
        if "extended" in detectors:
            detectors["extended"] = replace(
                detectors["extended"], stress_trees=detectors["final"].stress_trees
            )
        return _Outcome(detectors, final, finalists[final][1], stress)

    def _loss(self, detector: Detector, out_of_fold: Array, round_: _Round) -> float:
        """On dev; if that has too few labels, out of fold within train."""
        labels, dev = self._fitter.labels, round_.dev
        if has_both_classes(labels[dev]):
            logits = detector.logits(self._examples.features[dev], self._examples.hidden_change[dev])
            return float(np.nansum(log_losses(logits, labels[dev])))
        return float(np.nansum(log_losses(out_of_fold, labels[round_.train])))

    def _with_stress(self, detector: Detector, train: Mask) -> tuple[Detector, Array]:
        """Add a word scorer: the corpus's own if it knows enough stressed words, else the shipped one."""
        if self._pretrained is None:
            return detector, np.full(len(self._examples.stress_features), np.nan)
        features, shipped = self._examples.stress_features, self._pretrained.stress_trees
        own = self._fitter.fit_stress(train) if self._trainable else None
        detector = replace(detector, stress_trees=own or shipped)
        stress, pair_of_word = detector.stress(features), self._examples.pair_of_word()
        for fold in self._fitter.inner_folds(train) if own else ():
            others = replace(detector, stress_trees=self._fitter.fit_stress(train & ~fold) or shipped)
            stress[fold[pair_of_word]] = others.stress(features[fold[pair_of_word]])
        return detector, stress
