"""Bring stage 4's output to the turns that later stages describe."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.turn import Turn, previous_turns
from voicefix.files import read_json, read_jsonl

log = logging.getLogger(__name__)


def read_detected_turns(data: Path, decode: Path, detections: Path | None, split: str) -> list[Turn]:
    """Decoded turns, each with its effort and its words' stress against the turn before, where known."""
    turns = read_decoded_turns(data, decode, split)
    if detections is None or not are_usable(detections):
        return turns
    pairs = read_jsonl(detections / "final" / split / "pairs.jsonl")
    found = {(pair["first"], pair["second"]): pair for pair in pairs}
    return [
        _with_detection(turn, pair) if previous and (pair := found.get((previous.id, turn.id))) else turn
        for previous, turn in zip(previous_turns(turns), turns, strict=True)
    ]


def are_usable(detections: Path) -> bool:
    if not (detections / "scores.json").exists():
        return False
    if saw_references := read_json(detections / "scores.json")["aligned_to"] == "reference":
        log.info("the detector's output is not used, since its alignments saw the references")
    return not saw_references


def _with_detection(turn: Turn, pair: dict[str, Any]) -> Turn:
    words = pair["words"] or []
    of_best = words and [word["word"] for word in words] == turn.best.split()
    stress = tuple(word["stress"] for word in words) if of_best else None
    return replace(turn, effort=pair["score"], stress=stress)
