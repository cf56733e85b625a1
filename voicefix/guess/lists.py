"""N-best lists as probabilities, whatever the scale of a recogniser's scores."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median

from voicefix.corpus.turn import Turn

DEPTH = 10  # deeper entries add time and next to no probability


def score_scale(turns: Sequence[Turn]) -> float:
    """The usual gap between the first two scores."""
    gaps = [t.hypotheses[0].score - t.hypotheses[1].score for t in turns if len(t.hypotheses) > 1]
    return median([gap for gap in gaps if gap > 0] or [1.0])


def list_posteriors(turn: Turn, scale: float) -> dict[str, float]:
    top = turn.hypotheses[0].score
    weights = {h.text: math.exp(max(-20, (h.score - top) / scale)) for h in turn.hypotheses[:DEPTH]}
    total = sum(weights.values())
    return {text: weight / total for text, weight in weights.items()}


def word_chances(posteriors: Mapping[str, float]) -> dict[str, float]:
    """The probability that each word is in the text."""
    chances: defaultdict[str, float] = defaultdict(float)
    for text, probability in posteriors.items():
        for word in dict.fromkeys(text.split()):
            chances[word] += probability
    return dict(chances)


def duration(turn: Turn) -> float | None:
    return None if turn.start is None or turn.end is None else turn.end - turn.start
