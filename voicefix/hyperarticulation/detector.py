"""A trained detector, and the folder that holds one."""

from dataclasses import dataclass, field
from pathlib import Path

import lightgbm
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from voicefix.errors import InputError
from voicefix.files import read_versioned, replace_text, write_json
from voicefix.hyperarticulation.features import PAIR_FEATURES, STRESS_FEATURES, Comparison
from voicefix.shipped import ENGLISH
from voicefix.training.logistic import Array, apply_logistic, sigmoid
from voicefix.training.trees import as_text, predict, read_trees

FORMAT = 1
PRETRAINED = ENGLISH / "detector"  # trained on pairs simulated from AN4


@dataclass(frozen=True)
class Detector:
    trees: lightgbm.Booster
    # Logistic weights, each optional. `hidden` reads the change in the recogniser's hidden states; `blend`
    # joins that with the trees; `calibration` is for the trees alone.
    weights: dict[str, Array] = field(default_factory=dict)
    stress_trees: lightgbm.Booster | None = None

    def members(self, features: Array, hidden_change: Array) -> Array:
        """(pairs, 2): the logits of the trees and of the hidden states, which may be missing."""
        hidden = np.full(len(features), np.nan)
        if "hidden" in self.weights and hidden_change.shape[1]:
            hidden = apply_logistic(self.weights["hidden"], hidden_change)
        return np.column_stack([predict(self.trees, features, PAIR_FEATURES), hidden])

    def combine(self, members: Array) -> Array:
        logits = apply_logistic(self.weights.get("calibration", np.array([1.0, 0.0])), members[:, :1])
        if "blend" in self.weights:
            logits = np.where(np.isnan(members[:, 1]), logits, apply_logistic(self.weights["blend"], members))
        return logits

    def logits(self, features: Array, hidden_change: Array) -> Array:
        return self.combine(self.members(features, hidden_change))

    def stress(self, stress_features: Array) -> Array:
        """For each paired word, the probability that it is stressed."""
        if self.stress_trees is None:
            return np.full(len(stress_features), np.nan)
        return sigmoid(predict(self.stress_trees, stress_features, STRESS_FEATURES))

    def effort(self, comparison: Comparison) -> float:
        """The probability that the second of two takes is the more effortful."""
        hidden = np.empty(0) if comparison.hidden_change is None else comparison.hidden_change
        return float(sigmoid(self.logits(comparison.features[None], hidden[None])[0]))

    def write(self, folder: Path) -> None:
        write_json(folder / "detector.json", {"format": FORMAT})
        (folder / "weights.safetensors").write_bytes(save(self.weights))
        for name, booster in (("trees", self.trees), ("stress", self.stress_trees)):
            if booster:
                replace_text(folder / f"{name}.txt", as_text(booster))

    @classmethod
    def read(cls, folder: Path) -> Detector:
        if not (folder / "detector.json").is_file():
            raise InputError(f"{folder} is no detector; stage 4 writes hyperarticulation_detectors/final")
        read_versioned(folder / "detector.json", FORMAT)
        paths = (folder / "trees.txt", folder / "stress.txt")
        trees, stress = (read_trees(path) if path.exists() else None for path in paths)
        try:
            weights = load((folder / "weights.safetensors").read_bytes())
        except SafetensorError as error:
            raise InputError(f"{folder} is damaged: {error}") from None
        if trees is None:
            raise InputError(f"{folder} is damaged: it has no trees.txt")
        return cls(trees, weights, stress)
