"""Section 3: training examples for the pointer networks, from what was heard against what was said."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from voicefix.files import read_jsonl, write_jsonl
from voicefix.repair.pairs import LONGEST_TURN
from voicefix.scoring.differences import differences
from voicefix.simulate.repairs import PAPER, word_repair


class PointerExample(NamedTuple):
    first: list[str]
    second: list[str]
    pointers: list[int]  # places in `first + second`


def pointer_examples(said_and_heard: Iterable[tuple[str, str]], random: Random) -> Iterator[PointerExample]:
    """One for each run of errors. Only its words point at turn 2: the others are in turn 1 too."""
    for texts in said_and_heard:
        said, heard = (text.split() for text in texts)
        for error in differences(said, heard) if max(len(said), len(heard)) <= LONGEST_TURN else ():
            if error.end > error.start:
                repair = word_repair(said, heard, error, PAPER, random)
                fix = [len(heard) + place for place in repair.misheard]
                pointers = [*range(error.other_start), *fix, *range(error.other_end, len(heard))]
                yield PointerExample(heard, repair.text.split(), pointers)


def write_pointer_examples(folder: Path, split: str, examples: Iterable[PointerExample]) -> None:
    write_jsonl(folder / f"pointers_{split}.jsonl.gz", examples)


def read_pointer_examples(folder: Path, split: str) -> list[PointerExample]:
    return [PointerExample(*record) for record in read_jsonl(folder / f"pointers_{split}.jsonl.gz")]
