"""A bundle's detector at work on one turn."""

import math
from dataclasses import replace

from voicefix.corpus.turn import Turn
from voicefix.hyperarticulation.detector import Detector
from voicefix.hyperarticulation.features import Take, compare_takes


def with_effort(turn: Turn, detector: Detector, before: Take, own: Take) -> Turn:
    """Effort and stress are rounded as stage 4 stores them."""
    if not (comparison := compare_takes(before, own)).pairs:
        return turn
    found = zip(comparison.pairs, detector.stress(comparison.stress_features).tolist(), strict=True)
    stress = {place: round(value, 4) for (_, place), value in found if math.isfinite(value)}
    return replace(
        turn,
        effort=round(detector.effort(comparison), 4),
        stress=tuple(map(stress.get, range(len(own.words)))) if stress else None,
    )
