"""Pairs of turns to compare: those that a corpus labels in `pairs.jsonl`, and consecutive ones."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from voicefix.corpus.turn import Turn, previous_turns
from voicefix.files import read_jsonl, write_jsonl

PAIRS = "pairs.jsonl"


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    label: int | None = None  # 1 if the second turn is the more effortful
    fold: int | None = None
    stressed: Sequence[Sequence[float]] | None = None  # if known: (start, end) in the second turn's audio


def write_pairs(folder: Path, pairs: Sequence[Pair]) -> None:
    if pairs:
        records = ({name: v for name, v in asdict(pair).items() if v is not None} for pair in pairs)
        write_jsonl(folder / PAIRS, records)


def read_pairs(folder: Path) -> list[Pair]:
    """The labelled pairs of one split of a prepared corpus."""
    return [Pair(**record) for record in read_jsonl(folder / PAIRS)] if (folder / PAIRS).exists() else []


def with_consecutive(labelled: Sequence[Pair], turns: Sequence[Turn]) -> list[Pair]:
    """The labelled pairs, and then each other turn with the one before it."""
    known = {(pair.first, pair.second) for pair in labelled}
    consecutive = ((a.id, b.id) for a, b in zip(previous_turns(turns), turns, strict=True) if a)
    return [*labelled, *(Pair(*ids) for ids in consecutive if ids not in known)]
