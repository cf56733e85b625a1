"""Kaldi's `text` format: an id, then its words."""

from collections.abc import Mapping
from pathlib import Path

from voicefix.errors import raise_faults
from voicefix.files import read_lines, write_lines


def as_key(name: str) -> str:
    """Kaldi's formats split at spaces."""
    return "_".join(name.split())


def write_text(path: Path, texts: Mapping[str, str]) -> None:
    """Sorted by id, as Kaldi's tools require."""
    write_lines(path, (f"{key} {texts[key]}".rstrip() for key in sorted(texts)))


def read_text(path: Path) -> dict[str, str]:
    texts, faults = {}, []
    for number, line in read_lines(path):
        key, *words = line.split()
        if key in texts:
            faults.append(f"{path}:{number}: the id {key} occurs twice")
        texts[key] = " ".join(words)
    raise_faults(faults)
    return texts
