"""Word errors, and Kaldi's files for them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import kaldialign
from rapidfuzz.distance import Levenshtein

from voicefix.files import write_lines

GAP = "***"


@dataclass(frozen=True)
class ErrorCounts:
    words: int = 0
    insertions: int = 0
    deletions: int = 0
    substitutions: int = 0

    @property
    def errors(self) -> int:
        return self.insertions + self.deletions + self.substitutions

    def __str__(self) -> str:
        rate = f"{100 * self.errors / self.words:.2f}" if self.words else "undefined"
        kinds = f"{self.insertions} ins, {self.deletions} del, {self.substitutions} sub"
        return f"%WER {rate} [ {self.errors} / {self.words}, {kinds} ]"


def word_errors(reference: str, hypothesis: str) -> int:
    return 0 if reference == hypothesis else Levenshtein.distance(reference.split(), hypothesis.split())


def count_errors(references: Mapping[str, str], hypotheses: Mapping[str, str]) -> ErrorCounts:
    """Summed over every reference. A missing hypothesis counts as empty."""
    operations = "".join(_align(text, hypotheses.get(key, ""))[2] for key, text in references.items())
    return ErrorCounts(len(operations) - operations.count("I"), *map(operations.count, "IDS"))


def write_scores(folder: Path, references: Mapping[str, str], hypotheses: Mapping[str, str]) -> None:
    """Write `wer`, and the alignment of each turn in `per_utt`."""
    write_lines(folder / "wer", [str(count_errors(references, hypotheses))])
    details = (
        line for key in sorted(references) for line in _details(key, references[key], hypotheses.get(key, ""))
    )
    write_lines(folder / "per_utt", details)


def _details(key: str, reference: str, hypothesis: str) -> Iterator[str]:
    yield from (f"{key} {line}" for line in _detail_lines(reference, hypothesis))


@lru_cache(maxsize=1 << 16)
def _detail_lines(reference: str, hypothesis: str) -> tuple[str, ...]:
    said, heard, operations = _align(reference, hypothesis)
    widths = [max(len(a), len(b)) for a, b in zip(said, heard, strict=True)]
    lines = (
        f"{label:<3} {' '.join(map(str.center, cells, widths, strict=True))}".rstrip()
        for label, cells in (("ref", said), ("hyp", heard), ("op", operations))
    )
    return *lines, "#csid " + " ".join(str(operations.count(kind)) for kind in "CSID")


@lru_cache(maxsize=1 << 16)
def _align(reference: str, hypothesis: str) -> tuple[list[str], list[str], str]:
    # The empty string marks gaps, since no word can equal it.
    pairs = kaldialign.align(reference.split(), hypothesis.split(), "")
    operations = "".join("I" if not a else "D" if not b else "C" if a == b else "S" for a, b in pairs)
    return [a or GAP for a, _ in pairs], [b or GAP for _, b in pairs], operations
