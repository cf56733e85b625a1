"""Where a corpus writes its words otherwise than the normaliser does. Its models expect the same of input."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import groupby
from pathlib import Path

from voicefix.corpus.text import ENGLISH, normalise
from voicefix.files import read_json, write_json

CONVENTIONS = "conventions.json"


@dataclass(frozen=True)
class Conventions:
    language: str = ENGLISH
    verbatim: bool = False  # texts are only split into words
    spell_numbers: bool = True
    keep: str = ""  # characters that count as letters
    apostrophes: bool = True
    words: dict[str, str] = field(default_factory=dict)  # what stands for each, whatever the normaliser says

    @classmethod
    def read(cls, folder: Path) -> Conventions:
        """From a prepared corpus. Most have none."""
        return cls(**read_json(folder / CONVENTIONS)) if (folder / CONVENTIONS).exists() else cls()

    def write(self, folder: Path) -> None:
        write_json(folder / CONVENTIONS, asdict(self))

    def normalise(self, text: str) -> str:
        if self.apostrophes and not self.words:
            return self._spoken(text)
        runs = groupby(text.split(), lambda word: word.lower() in self.words)
        return self.respell(
            word
            for listed, run in runs
            for word in (map(str.lower, run) if listed else self._spoken(" ".join(run)).split())
        )

    def _spoken(self, text: str) -> str:
        if self.verbatim:
            return " ".join(text.split())
        return normalise(text, self.language, self.spell_numbers, self.keep)

    def respell(self, words: Iterable[str]) -> str:
        """For words that are in lower case and spoken form already."""
        kept = words if self.apostrophes else (word.replace("'", "") for word in words)
        return " ".join(filter(None, (self.words.get(word, word) for word in kept)))
