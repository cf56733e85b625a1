"""Score any experiments or Kaldi `text` files in one table, as stage 7 scores its own systems."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.kaldi import read_text, write_text
from voicefix.errors import InputError
from voicefix.scoring.comparison import compare
from voicefix.scoring.wer import word_errors

log = logging.getLogger(__name__)

SCORING, REFERENCE, GROUPS = "scoring", "reference", "utt2group"


def write_scoring(folder: Path, references: Mapping[str, str], groups: Mapping[str, str]) -> None:
    write_text(folder / REFERENCE, references)
    write_text(folder / GROUPS, groups)


def compare_files(
    systems: Sequence[Path],
    split: str,
    reference: Path | None,
    groups: Path | None,
    clean: Callable[[str], str],
    seed: int,
) -> tuple[list[str], dict[str, Any]]:
    """The rows' names, and their figures by place. The first row is the baseline."""
    rows = [row for place, path in enumerate(systems) for row in _rows(path, split, not place)]
    # A text file that stage 7 wrote lies at rescore/<system>/<split>/text.
    beside = (file.resolve().parent for _, file in rows)
    known = [f for own in beside if (f := own.parent.parent / SCORING / own.name).is_dir()]
    if not reference and len(known) == len(rows):
        clean = str  # these follow their corpus's own conventions already
    references = {key: clean(text) for key, text in _references(reference, known).items()}
    errors = {str(place): _errors(file, references, clean) for place, (_, file) in enumerate(rows)}
    if groups is None and known and read_text(known[0] / GROUPS).keys() >= references.keys():
        groups = known[0] / GROUPS
    rivals = {str(place): str(place - 1) for place in range(1, len(rows))}
    words = sum(len(text.split()) for text in references.values())
    return [name for name, _ in rows], compare(errors, rivals, words, _groups(groups, [*references]), seed)


def _rows(path: Path, split: str, is_first: bool) -> Iterator[tuple[str, Path]]:
    if not path.is_dir():
        yield str(path), path
    elif (path / split / "text").is_file():
        yield str(path), path / split / "text"
    elif (path / "rescore" / "final" / split / "text").is_file():
        for system in ("first_pass", "final") if is_first else ("final",):
            yield f"{path}: {system}", path / "rescore" / system / split / "text"
    else:
        raise InputError(f"{path} is no experiment after stage 7, and holds no {split}/text")


def _references(given: Path | None, known: Sequence[Path]) -> dict[str, str]:
    if not given and not known:
        raise InputError("name the references with --reference")
    path = given or known[0] / REFERENCE
    if not (references := read_text(path)):
        raise InputError(f"{path} holds no references")
    for folder in () if given else {*known[1:]}:
        if read_text(folder / REFERENCE) != references:
            raise InputError(f"{path} and {folder / REFERENCE} differ; choose one with --reference")
    return references


def _errors(path: Path, references: Mapping[str, str], clean: Callable[[str], str]) -> NDArray[np.int64]:
    texts = read_text(path)
    if not references.keys() & texts.keys():
        raise InputError(f"{path} and the references have no id in common")
    if missing := len(references.keys() - texts.keys()):
        log.warning("%s: turns with no hypothesis, counted as empty: %d", path, missing)
    if extra := len(texts.keys() - references.keys()):
        log.warning("%s: turns with no reference, not scored: %d", path, extra)
    return np.array([word_errors(text, clean(texts.get(key, ""))) for key, text in references.items()])


def _groups(path: Path | None, ids: Sequence[str]) -> NDArray[np.str_]:
    if path is None:
        log.warning("single turns are resampled; if they share dialogs or speakers, name them with --groups")
        return np.array(ids)
    groups = read_text(path)
    if missing := next((key for key in ids if not groups.get(key)), None):
        raise InputError(f"{path} gives no group for the turn {missing}")
    return np.array([groups[key] for key in ids])
