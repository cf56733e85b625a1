"""Bring stage 4's output to the turns that rescoring describes."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from voicefix.corpus.turn import Turn, previous_turns
from voicefix.files import read_json, read_jsonl

log = logging.getLogger(__name__)


def with_effort(turns: Sequence[Turn], detections: Path | None, split: str) -> list[Turn]:
    """Give each turn the probability that it is more effortful than the one before, where that is known."""
    if detections is None or not (detections / "scores.json").exists():
        return list(turns)
    if read_json(detections / "scores.json")["aligned_to"] == "reference":
        log.info("%s: the detector's output is not used, since its alignments saw the references", split)
        return list(turns)
    pairs = read_jsonl(detections / "final" / split / "pairs.jsonl")
    scores = {(pair["first"], pair["second"]): pair["score"] for pair in pairs}
    return [
        replace(turn, effort=scores.get((previous.id, turn.id))) if previous else turn
        for previous, turn in zip(previous_turns(turns), turns, strict=True)
    ]
