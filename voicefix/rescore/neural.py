"""Evidence from the two networks: the corrector, and the recogniser itself."""

import numpy as np

from voicefix.asr.model import ModelInfo
from voicefix.asr.text_score import TextScorer
from voicefix.rescore.sheet import FeatureGroup, Features, Models, Sheet, against_first


class Neural(FeatureGroup):
    system = "neural"
    title = "+ neural score and expected errors"
    needs = "corrector"

    def __call__(self, sheet: Sheet) -> Features:
        chances, scores = sheet.neural_chances, sheet.neural_scores
        return {
            "score": scores,
            "first_score": scores[0],
            "worst_word": np.log([*map(min, chances)]),
            "per_word": scores / [*map(len, chances)],
            **against_first({"score": scores}),
            **standing(sheet, self.system),
        }


def standing(sheet: Sheet, system: str) -> Features:
    """Each candidate against those of one system, weighted by the corrector."""
    size = sheet.sizes[system]
    scores = sheet.neural_scores[:size]
    errors = sheet.distances[:, :size] @ np.exp(scores - np.logaddexp.reduce(scores))
    return {
        "score_minus_max": sheet.neural_scores - scores.max(),
        "expected_errors_minus_min": errors - errors[:size].min(),
        **against_first({"expected_errors": errors}),
    }


class Acoustic(FeatureGroup):
    system = "acoustic"
    title = "+ each candidate's own CTC score"
    needs = "audio"

    def __init__(self, models: Models) -> None:
        info = ModelInfo.read(models.folder)
        self._score = TextScorer(info.pieces, info.blank)
        self._lm = models.knowledge.lm

    def __call__(self, sheet: Sheet) -> Features:
        assert sheet.log_posteriors is not None
        scores = self._score(sheet.log_posteriors, sheet.texts)
        fluency = np.array([self._lm.log_probability(text) + 2 * len(text.split()) for text in sheet.texts])
        # A small corpus has too few lists for trees to find these sums by themselves.
        sums = {f"with_{weight}_lm": scores + weight * fluency for weight in (1, 2, 4)}
        return {
            **against_first({"score": scores}),
            **{f"{name}_minus_max": own - own.max() for name, own in sums.items()},
            "per_edit": (scores - scores[0]) / np.maximum(sheet.distances[0], 1),
        }
