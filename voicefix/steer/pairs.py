"""Labelled pairs of turns, and the folders of named sets that hold them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from voicefix.files import read_jsonl, write_jsonl

STEERS = ("extension", "cutoff")
KINDS = (*STEERS, "new", "abandoned", "fragment", "reply")
RECOGNISED = "_recognised"  # ends the name of a set's twin, which has the recogniser's words
DIALOGS = "dialogs_"  # starts the names of the mined sets, where written requests have taken the plain names
STEMS = "stems_test"  # a harder test, in which turn 1 alone cannot tell an extension from a negative
SUFFIX = ".pairs.jsonl.gz"


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    kind: str
    group: str = ""  # the dialog, or the written request that turn 1 comes from
    domain: str | None = None  # turn 1's
    parse: str | None = None  # turn 1's, if the log has one
    seen: bool = False  # whether train has the request that turn 2 makes or completes

    @property
    def label(self) -> int:
        return int(self.kind in STEERS)

    @property
    def request(self) -> str:
        return f"{self.first} {self.second}" if self.label else self.second


def write_sets(folder: Path, sets: Mapping[str, Sequence[Pair]]) -> None:
    for name, pairs in sets.items():
        records = ({field: value for field in Pair.__slots__ if (value := getattr(p, field))} for p in pairs)
        write_jsonl(folder / f"{name}{SUFFIX}", records)


def read_set(folder: Path, name: str) -> list[Pair]:
    """Empty if the corpus has no such set."""
    path = folder / f"{name}{SUFFIX}"
    return [Pair(**{"first": "", "second": "", **line}) for line in read_jsonl(path)] if path.exists() else []


def read_scored_sets(*folders: Path | None) -> dict[str, list[Pair]]:
    """Every set that is not for training."""
    paths = (path for folder in folders if folder for path in sorted(folder.glob(f"*{SUFFIX}")))
    names = {path.name.removesuffix(SUFFIX): path.parent for path in paths}
    return {name: read_set(folder, name) for name, folder in names.items() if "train" not in name}
