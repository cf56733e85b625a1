"""Stored N-best lists: those that stage 1 writes, and another recogniser's that a corpus brings."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from voicefix.corpus.kaldi import write_text
from voicefix.corpus.lattice import Lattice
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.errors import InputError
from voicefix.files import read_jsonl, write_jsonl

OTHER_LISTS = "train/other_lists.jsonl.gz"
LATTICES = "lattices.jsonl.gz"


def write_lists(folder: Path, turns: Sequence[Turn]) -> None:
    _write(folder / "nbest.jsonl", turns)
    write_text(folder / "text", {turn.id: turn.best for turn in turns})
    if any(turn.lattice for turn in turns):
        write_jsonl(folder / LATTICES, ({"id": t.id, "arcs": t.lattice.arcs} for t in turns if t.lattice))


def with_lattices(turns: Sequence[Turn], decode: Path, split: str) -> list[Turn]:
    if not (path := decode / split / LATTICES).exists():
        return [*turns]
    lattices = {line["id"]: Lattice.of(line["arcs"]) for line in read_jsonl(path)}
    return [replace(turn, lattice=lattices.get(turn.id)) for turn in turns]


def read_decoded_turns(data: Path, decode: Path, split: str) -> list[Turn]:
    path = decode / split / "nbest.jsonl"
    lists = _read(path)
    try:
        return [replace(turn, nbest=lists[turn.id]) for turn in read_turns(data / split)]
    except KeyError as turn_id:
        raise InputError(f"{path} has no list for turn {turn_id} of {data}; start from --stage 1") from None


def write_other_lists(data: Path, train: Sequence[Turn]) -> None:
    _write(data / OTHER_LISTS, train)


def read_other_lists(data: Path, train: Sequence[Turn]) -> list[Turn]:
    """The training turns as a second recogniser heard them, if the corpus has that."""
    lists = _read(data / OTHER_LISTS) if (data / OTHER_LISTS).exists() else {}
    return [replace(turn, nbest=lists[turn.id]) for turn in train if turn.id in lists]


def _write(path: Path, turns: Sequence[Turn]) -> None:
    write_jsonl(path, ({"id": t.id, "nbest": [entry.to_dict() for entry in t.nbest or ()]} for t in turns))


def _read(path: Path) -> dict[str, tuple[Hypothesis, ...]]:
    return {line["id"]: tuple(Hypothesis(**entry) for entry in line["nbest"]) for line in read_jsonl(path)}
