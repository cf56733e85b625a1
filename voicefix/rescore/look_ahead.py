"""What stage 5's repair adds to `final`, when a turn's text may wait for the turn after it."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from voicefix.corpus.turn import Turn, previous_turns
from voicefix.files import read_jsonl
from voicefix.scoring.wer import word_errors

THRESHOLDS = (math.inf, *np.linspace(0.95, 0.05, 19).round(2).tolist())
Rewrites = dict[int, tuple[str, float]]  # by the place of the turn that is rewritten, with repair's score


def read_rewrites(repairs: Path, split: str, turns: Sequence[Turn]) -> Rewrites:
    """Only those that differ from the first pass. A rewrite is stored under the id of the turn after it."""
    records = {record["id"]: record for record in read_jsonl(repairs / "final" / split / "rewrites.jsonl")}
    places = {turn.id: place for place, turn in enumerate(turns)}
    return {
        places[first.id]: (record["rewrite"], record["score"])
        for first, second in zip(previous_turns(turns), turns, strict=True)
        if first and (record := records.get(second.id)) and record["rewrite"] != first.best
    }


def choose_threshold(turns: Sequence[Turn], texts: Sequence[str], rewrites: Rewrites) -> float:
    """Stage 5's own threshold weighs a rewrite against the first pass; here it has to beat `texts`."""
    gains = [
        (score, word_errors(reference, texts[place]) - word_errors(reference, text))
        for place, (text, score) in rewrites.items()
        if (reference := turns[place].reference) is not None
    ]
    return float(max(THRESHOLDS, key=lambda least: sum(gain for score, gain in gains if score >= least)))


def repaired(texts: Sequence[str], rewrites: Rewrites, threshold: float) -> list[str]:
    applied = {place: text for place, (text, score) in rewrites.items() if score >= threshold}
    return [applied.get(place, text) for place, text in enumerate(texts)]
