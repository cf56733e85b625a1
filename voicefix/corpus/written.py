"""Requests that a corpus has in writing only. They add to what its transcripts teach about language."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from voicefix.files import read_jsonl, write_jsonl

WRITTEN = "written.jsonl.gz"


@dataclass(frozen=True)
class Written:
    text: str  # normalised
    domain: str
    parse: str


def write_written(folder: Path, requests: Sequence[Written]) -> None:
    write_jsonl(folder / WRITTEN, map(asdict, requests))


def read_written(folder: Path) -> list[Written]:
    """Those of one split of a prepared corpus."""
    return [Written(**line) for line in read_jsonl(folder / WRITTEN)] if (folder / WRITTEN).exists() else []
