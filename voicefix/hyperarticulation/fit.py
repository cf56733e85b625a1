"""Fit one detector, or the word scorer, to some of the examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeFloat, PositiveFloat

from voicefix.corpus.folds import FOLDS, fold_of_groups
from voicefix.hyperarticulation.detector import Detector
from voicefix.hyperarticulation.features import PAIR_FEATURES, STRESS_FEATURES
from voicefix.hyperarticulation.systems import System
from voicefix.hyperarticulation.tables import PairExamples
from voicefix.training.config import Config, reproducible_lightgbm
from voicefix.training.logistic import Array, fit_logistic

FEWEST_OF_A_CLASS = 10
CALIBRATION_PENALTY = 1.0

Mask = NDArray[np.bool_]


class DetectorConfig(Config):
    paper: dict[str, Any]
    extended: dict[str, Any]
    stress: dict[str, Any]
    reversed_weight: NonNegativeFloat
    hidden_penalty: PositiveFloat


def has_both_classes(labels: Array) -> bool:
    return bool(min((labels == 0).sum(), (labels == 1).sum()) >= FEWEST_OF_A_CLASS)


@dataclass
class Fitter:
    examples: PairExamples
    config: DetectorConfig
    seed: int

    def __post_init__(self) -> None:
        self.labels = self.examples.column("label")
        self._simulated = self.examples.column("simulated")

    def fit(self, system: System, pairs: Mask) -> Detector:
        """Learn from those of `pairs` that have a label."""
        examples, pairs = self.examples, pairs & ~np.isnan(self.labels)
        features, labels = examples.features[pairs], self.labels[pairs]
        if not system.beyond_paper:
            return Detector(self._grow(self.config.paper, features, PAIR_FEATURES, system.features, labels))
        # With the takes swapped, the difference is as large and the second is not the effortful one.
        swapped = examples.reversed_features[pairs & (self.labels == 1)]
        weights = np.r_[np.ones(len(labels)), np.full(len(swapped), self.config.reversed_weight)]
        features, labels = np.r_[features, swapped], np.r_[labels, np.zeros(len(swapped))]
        trees = self._grow(self.config.extended, features, PAIR_FEATURES, system.features, labels, weights)
        # From simulated pairs, the hidden states would learn the vocoder's traces.
        pairs = pairs & np.isfinite(examples.hidden_change).any(axis=1) & ~self._simulated
        if not has_both_classes(self.labels[pairs]):
            return Detector(trees)
        hidden = fit_logistic(examples.hidden_change[pairs], self.labels[pairs], self.config.hidden_penalty)
        return Detector(trees, {"hidden": hidden})

    def calibrate(self, detector: Detector, system: System, pairs: Mask) -> tuple[Detector, Array]:
        """Calibrate on out-of-fold logits. Return those too, calibrated: one for each of `pairs`."""
        members = np.full((len(pairs), 2), np.nan)
        for own in self.inner_folds(pairs):
            others = self.fit(system, pairs & ~own)
            members[own] = others.members(self.examples.features[own], self.examples.hidden_change[own])
        labelled = pairs & ~np.isnan(self.labels)
        weights = {
            "calibration": fit_logistic(members[labelled, :1], self.labels[labelled], CALIBRATION_PENALTY)
        }
        both = labelled & ~np.isnan(members[:, 1])
        if has_both_classes(self.labels[both]):
            weights["blend"] = fit_logistic(members[both], self.labels[both], CALIBRATION_PENALTY)
        detector = replace(detector, weights=detector.weights | weights)
        return detector, detector.combine(members[pairs])

    def fit_stress(self, pairs: Mask) -> lightgbm.Booster | None:
        labels = self.examples.word_labels()
        words = pairs[self.examples.pair_of_word()] & ~np.isnan(labels)
        if not has_both_classes(labels[words]):
            return None
        features = self.examples.stress_features[words]
        return self._grow(self.config.stress, features, STRESS_FEATURES, STRESS_FEATURES, labels[words])

    def inner_folds(self, pairs: Mask) -> list[Mask]:
        """By speaker. If a few speakers have all the labels, by pair."""
        speakers, labelled = self.examples.column("speaker"), pairs & ~np.isnan(self.labels)
        groups = speakers if len(set(speakers[labelled])) >= FOLDS else self.examples.column("second")
        # Labelled groups are dealt out among themselves, so that no fold holds them all.
        folds = fold_of_groups(set(groups[pairs])) | fold_of_groups(set(groups[labelled]))
        own = np.array([folds.get(group, -1) for group in groups])
        return [pairs & (own == fold) for fold in range(FOLDS)]

    def _grow(
        self,
        settings: dict[str, Any],
        table: Array,
        columns: Sequence[str],
        chosen: Sequence[str],
        labels: Array,
        weights: Array | None = None,
    ) -> lightgbm.Booster:
        # LightGBM's least leaf of 20 would leave a small corpus without a split.
        defaults = {"objective": "binary", "min_data_in_leaf": int(np.clip(len(labels) // 10, 2, 20))}
        parameters = reproducible_lightgbm(self.seed, threads=1) | defaults | settings
        table = table[:, [columns.index(name) for name in chosen]]
        return lightgbm.train(
            parameters, lightgbm.Dataset(table, labels, weight=weights, feature_name=[*chosen])
        )
