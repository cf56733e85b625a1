"""Score normalised text with an ARPA model, through KenLM."""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from tempfile import TemporaryDirectory

import kenlm

from voicefix.errors import InputError
from voicefix.files import read_lines
from voicefix.lm.estimate import UNKNOWN, write_arpa

LN_10 = math.log(10)
# <unk> stands for all unknown words, so one of them also pays for its spelling. Otherwise one long
# run of letters would be cheaper than the words in it.
LETTER_LOG_PROBABILITY = -2.0


class LanguageModel:
    def __init__(self, arpa: Path) -> None:
        if arpa.suffix == ".gz":
            raise InputError(f"{arpa} is compressed; unpack it with gunzip")
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        # Many published models are in upper case.
        self._spellings = {word.lower(): word for word in _read_vocabulary(arpa)}
        self._in_lower_case = all(word == spelling for word, spelling in self._spellings.items())
        try:
            self._model = kenlm.Model(str(arpa), config)
        except OSError as error:
            raise InputError(f"{arpa} is not an ARPA model: {str(error).rpartition(' threw ')[2]}") from None

    @classmethod
    def train(cls, sentences: Iterable[str], order: int) -> "LanguageModel":
        with TemporaryDirectory() as folder:
            write_arpa(Path(folder, "lm.arpa"), sentences, order)
            return cls(Path(folder, "lm.arpa"))

    def unknown_words(self, text: str) -> list[str]:
        return [*filterfalse(self._spellings.__contains__, text.split())]

    def word_log_probabilities(self, text: str) -> list[float]:
        """In nats, for each word and then for the end of the sentence."""
        return [LN_10 * score for score, _, _ in self._model.full_scores(self._respell(text))]

    def log_probability(self, text: str, ended: bool = True) -> float:
        """In nats, with the cost of spelling unknown words."""
        letters = len("".join(self.unknown_words(text)))
        return LN_10 * self._model.score(self._respell(text), eos=ended) + LETTER_LOG_PROBABILITY * letters

    def prefix_log_probability(self, text: str) -> float:
        """The last word may be unfinished. It is free while it can still become a known one."""
        text = text.lower()
        finished, _, last = text.rpartition(" ")
        return self.log_probability(finished if last in self._beginnings else text, ended=False)

    @cached_property
    def _beginnings(self) -> set[str]:
        return {word[:length] for word in self._spellings for length in range(len(word) + 1)}

    def _respell(self, text: str) -> str:
        if self._in_lower_case:
            return text
        return " ".join(self._spellings.get(word, UNKNOWN) for word in text.split())


def _read_vocabulary(arpa: Path) -> list[str]:
    words: list[str] = []
    lines = (line for _, line in read_lines(arpa))
    if "\\1-grams:" not in lines:
        raise InputError(f"{arpa} is not an ARPA model: it has no \\1-grams: section")
    for line in lines:
        if line.startswith("\\"):
            break
        words += line.split()[1:2]
    return words
