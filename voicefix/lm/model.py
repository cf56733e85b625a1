"""Score normalised text with an ARPA model that voicefix estimated."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import filterfalse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from voicefix.lm.estimate import END, START, UNKNOWN, write_arpa

LN_10 = math.log(10)
# <unk> stands for all unknown words, so one of them also pays for its spelling. Otherwise one long
# run of letters would be cheaper than the words in it.
LETTER_LOG_PROBABILITY = -2.0


class LanguageModel:
    """Needs no KenLM, which pip cannot install, so a stored model is served wherever voicefix is."""

    def __init__(self, arpa: Path) -> None:
        self._grams: dict[str, float] = {}
        self._backoffs: dict[str, float] = {}
        for line in arpa.read_text(encoding="utf-8").split("\n"):
            match line.split("\t"):
                case [probability, gram]:
                    self._grams[gram] = LN_10 * float(probability)
                case [probability, gram, backoff]:
                    self._grams[gram] = LN_10 * float(probability)
                    self._backoffs[gram] = LN_10 * float(backoff)
        self._vocabulary = {gram for gram in self._grams if " " not in gram}
        self._step = lru_cache(1 << 14)(self._follow)  # a turn's candidates share most of their words

    @classmethod
    def train(cls, sentences: Iterable[str], order: int) -> Self:
        with TemporaryDirectory() as folder:
            write_arpa(Path(folder, "lm.arpa"), sentences, order)
            return cls(Path(folder, "lm.arpa"))

    def unknown_words(self, text: str) -> list[str]:
        return [*filterfalse(self._vocabulary.__contains__, text.split())]

    def word_log_probabilities(self, text: str) -> list[float]:
        """In nats, for each word and then for the end of the sentence."""
        scores, gram, step = [], START, self._step
        for word in (*text.split(), END):
            score, gram = step(gram, word)
            scores.append(score)
        return scores

    def _follow(self, gram: str, word: str) -> tuple[float, str]:
        """The word's score, and the n-gram that it matches, which holds all the history that can matter."""
        word, score = word if word in self._vocabulary else UNKNOWN, 0.0
        while gram:
            if (backoff := self._backoffs.get(gram)) is not None:
                if (longer := f"{gram} {word}") in self._grams:
                    return score + self._grams[longer], longer
                score += backoff
            gram = gram.partition(" ")[2]
        return score + self._grams[word], word

    def log_probability(self, text: str, ended: bool = True) -> float:
        """In nats, with the cost of spelling unknown words."""
        letters = len("".join(self.unknown_words(text)))
        return (
            sum(self.word_log_probabilities(text)[: None if ended else -1]) + LETTER_LOG_PROBABILITY * letters
        )

    def prefix_log_probability(self, text: str) -> float:
        """The last word may be unfinished. It is free while it can still become a known one."""
        text = text.lower()
        finished, _, last = text.rpartition(" ")
        return self.log_probability(finished if last in self._beginnings else text, ended=False)

    @cached_property
    def _beginnings(self) -> set[str]:
        return {word[:length] for word in self._vocabulary for length in range(len(word) + 1)}
