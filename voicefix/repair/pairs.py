"""Pairs of turns for repair: which are corrections, the control, and how they are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from voicefix.corpus.turn import Hypothesis, Turn, previous_turns
from voicefix.files import read_jsonl, write_jsonl
from voicefix.guess.lists import DEPTH, duration
from voicefix.repair.cues import read_cues

LONGEST_TURN = 40  # words. Comparing all spans of two turns takes time in the fourth power of their length
LONGEST_TEXT = 600  # characters, for words of any length
# The sets that are scored. The control is test with each turn 2 taken from another dialog, and the typed
# sets are generated from held-out text.
SCORED_SETS = ("dev", "test", "control", "typed_dev", "typed_test")


@dataclass(frozen=True)
class RepairPair:
    first: Turn
    second: Turn
    correction: bool | None  # None without references
    form: str  # what kind of follow-up it is
    fold: int | None = None  # of a training pair
    generated: bool = False


def within_limit(first: Turn, second: Turn) -> bool:
    texts = (h.text for turn in (first, second) for h in turn.hypotheses[:DEPTH])
    return all(text.count(" ") < LONGEST_TURN and len(text) <= LONGEST_TEXT for text in texts)


def contains(text: str, part: str) -> bool:
    return bool(part) and f" {part} " in f" {text} "


def consecutive_pairs(turns: Sequence[Turn], folds: Sequence[int] | None = None) -> list[RepairPair]:
    return [
        RepairPair(first, second, *label_pair(first, second), folds[place] if folds else None)
        for place, (first, second) in enumerate(zip(previous_turns(turns), turns, strict=True))
        if first
    ]


def label_pair(first: Turn, second: Turn) -> tuple[bool | None, str]:
    """By the corpus's own relation if it has one, and otherwise by rule from the references."""
    if first.reference is None:
        return None, "other"
    if relation := second.labels.get("relation"):
        correction = relation in ("repeat", "repair") and first.best != first.reference
        needless = relation in ("repeat", "repair") and not correction
        return correction, "echo" if needless else second.labels.get("form", relation)
    if second.reference is None:
        return None, "other"
    said, heard = first.reference, first.best
    if contains(said, second.reference):
        if contains(heard, second.reference):
            return False, "echo"
        return True, "repeat" if second.reference == said else "repair"
    # The rule misses "no, X". Such a pair is scored as the rule says, but teaches nothing.
    cued = any(contains(said, r.text) and not contains(heard, r.text) for r in read_cues(second.reference))
    return False, "cued" if cued else "other"


def control_pairs(pairs: Sequence[RepairPair], random: Random) -> list[RepairPair]:
    """Turn 1 and the label stay. Empty if all pairs are of one dialog."""
    if len({pair.second.dialog for pair in pairs}) < 2:
        return []

    def stranger(turn: Turn) -> Turn:
        while (other := random.choice(pairs).second).dialog == turn.dialog:
            pass
        seconds = duration(other)  # it keeps its length, and starts when this turn did
        end = None if turn.start is None or seconds is None else turn.start + seconds
        return replace(other, id=turn.id, start=turn.start, end=end)

    return [replace(pair, second=stranger(pair.second)) for pair in pairs]


def write_repair_pairs(folder: Path, name: str, pairs: Sequence[RepairPair]) -> None:
    records = (vars(pair) | {"first": _record(pair.first), "second": _record(pair.second)} for pair in pairs)
    write_jsonl(folder / f"{name}.jsonl.gz", records)


def read_repair_pairs(folder: Path, name: str) -> list[RepairPair]:
    return [
        RepairPair(**record | {"first": _turn(record["first"]), "second": _turn(record["second"])})
        for record in read_jsonl(folder / f"{name}.jsonl.gz")
    ]


def write_teachers(folder: Path, turns: Sequence[Turn], folds: Sequence[int]) -> None:
    """The training turns that have references, each with its fold."""
    records = ({"fold": fold, "turn": _record(turn)} for turn, fold in zip(turns, folds, strict=True))
    write_jsonl(folder / "teachers.jsonl.gz", records)


def read_teachers(folder: Path) -> Iterator[tuple[Turn, int]]:
    return ((_turn(record["turn"]), record["fold"]) for record in read_jsonl(folder / "teachers.jsonl.gz"))


def _record(turn: Turn) -> dict[str, Any]:
    names = ("id", "dialog", "start", "end", "prompt", "effort", "stress", "reference")
    record = {name: value for name in names if (value := getattr(turn, name)) is not None}
    return record | {"nbest": [[h.text, h.score] for h in turn.hypotheses[:DEPTH]]}


def _turn(record: dict[str, Any]) -> Turn:
    nbest = tuple(Hypothesis(*entry) for entry in record["nbest"])
    return replace(Turn(**record), nbest=nbest, stress=tuple(record.get("stress", ())) or None)
