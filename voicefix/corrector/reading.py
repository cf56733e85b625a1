"""What the corrector reads of a turn: the words that it may copy, and a bag of cues."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from sys import intern
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.query import Query
from voicefix.corpus.text import normalise
from voicefix.guess.expectation import cues_of
from voicefix.guess.lists import duration, list_posteriors, word_chances

EDGE, UNKNOWN = 0, 1  # the start or the end of a text, and any word outside the vocabulary
KINDS = LIST, PROMPT, PREVIOUS = range(3)
FROM_PROMPT, FROM_PREVIOUS, BEYOND_THE_BEST = 16, 8, 24  # the most entries
MEASURES = 13
MOST_WORDS, MOST_CUES = 2000, 6000
FEWEST_SAID, FEWEST_SEEN = 2, 5  # turns


class Entry(NamedTuple):
    """A word that can be copied, between its neighbours. The empty word is an edge."""

    before: str
    word: str
    after: str


@dataclass(frozen=True)
class Reading:
    entries: list[Entry]
    measures: NDArray[np.float32]  # (entries, MEASURES); the first is the entry's weight
    cues: list[str]
    strengths: NDArray[np.float32]  # of the cues


def read(query: Query, scale: float, borrowed: bool = False) -> Reading:
    """A `borrowed` turn is from another recogniser or corpus than the one that will be served."""
    turn, previous = query.turn, query.previous
    lists = [list_posteriors(turn, scale), {normalise(turn.prompt or ""): 1.0}]
    lists.append(list_posteriors(previous, scale) if previous else {})
    chances = [*map(word_chances, lists)]
    older = {word for turn in query.earlier[1:] for word in turn.best.split()}
    best = turn.best.split()
    in_best = {*_entries(turn.best)}
    seconds = duration(turn)
    slowness = math.log(seconds + 0.5) - math.log1p(len(best)) / 2 if seconds else 0.0
    entries, measures = [], []
    for kind, limit in zip(KINDS, (len(best) + BEYOND_THE_BEST, FROM_PROMPT, FROM_PREVIOUS), strict=True):
        weights: defaultdict[Entry, float] = defaultdict(float)
        places = {}
        for text, probability in lists[kind].items():
            own = _entries(text)
            for place, entry in reversed([*enumerate(own)]):  # of a long prompt, the end is kept
                if entry.word or kind == LIST:
                    weights[entry] += probability
                    places[entry] = (math.log1p(place), math.log(len(own) - place))
        for entry in nlargest(limit, weights, key=weights.__getitem__):
            entries.append(entry)
            measures.append(
                (
                    *(math.sqrt(weights[entry]), math.log(weights[entry]) / 4, *places[entry]),
                    *(kind == other for other in KINDS),
                    *(math.sqrt(own.get(entry.word, 0.0)) for own in chances),
                    *(entry.word in older, entry in in_best),
                    slowness,
                )
            )
    cues = _cues(query, lists[LIST], chances[PREVIOUS]) | ({"<borrowed>": 2.0} if borrowed else {})
    # Training holds every turn's reading, so they share their strings.
    strengths = np.array([*cues.values()], np.float32)
    return Reading(entries, np.array(measures, np.float32), [*map(intern, cues)], strengths)


def _entries(text: str) -> list[Entry]:
    words = ["", *map(intern, text.split()), "", ""]
    return [*map(Entry, words, words[1:], words[2:], strict=False)]


def _cues(query: Query, posteriors: Mapping[str, float], before: Mapping[str, float]) -> dict[str, float]:
    turn = query.turn
    cues = cues_of(turn, posteriors) | {f"={turn.best}": 1.0, f"<turn {len(query.earlier)}>": 1.0}
    cues |= {f"<<{word}": chance / 2 for word, chance in before.items() if chance > 0.1}
    if seconds := duration(turn):
        cues[f"<{round(4 * math.log(seconds))} long>"] = 1.0
    if query.previous and query.previous.prompt and query.previous.prompt == turn.prompt:
        cues["<same prompt>"] = 1.0
    return cues


@dataclass(frozen=True)
class Coded:
    """A reading as numbers. A word outside the vocabulary has a number beyond it, so it can be copied."""

    entries: NDArray[np.int64]  # (3, entries): the word before, the word, the word after
    measures: NDArray[np.float32]
    cues: NDArray[np.int64]
    strengths: NDArray[np.float32]  # of the cues
    strangers: dict[str, int]  # the entries' words outside the vocabulary


class Vocabulary:
    def __init__(self, words: Sequence[str], cues: Sequence[str]) -> None:
        self.words, self.cues = words, cues
        self._word_numbers = {word: number for number, word in enumerate(words)}
        self._cue_numbers = {cue: number for number, cue in enumerate(cues)}

    @classmethod
    def learn(cls, readings: Sequence[Reading], references: Iterable[str]) -> Vocabulary:
        seen = Counter(word for reading in readings for word in {entry.word for entry in reading.entries})
        said = Counter(word for text in references for word in {*text.split()})
        counts = {word: seen[word] / FEWEST_SEEN + said[word] / FEWEST_SAID for word in {*seen, *said} - {""}}
        cues = Counter(cue for reading in readings for cue in reading.cues)
        return cls(
            ["", "<unk>", *_frequent(counts, 1.5, MOST_WORDS)],
            _frequent(cues, min(FEWEST_SEEN, len(readings)), MOST_CUES),
        )

    def code(self, reading: Reading) -> Coded:
        unknown = dict.fromkeys(w for entry in reading.entries for w in entry if w not in self._word_numbers)
        strangers = {word: len(self.words) + place for place, word in enumerate(unknown)}
        entries = [self.numbers(words, strangers) for words in zip(*reading.entries, strict=True)]
        cues = np.array([self._cue_numbers.get(cue, -1) for cue in reading.cues], np.int64)
        known = cues >= 0
        return Coded(np.array(entries), reading.measures, cues[known], reading.strengths[known], strangers)

    def numbers(self, words: Iterable[str], strangers: Mapping[str, int]) -> list[int]:
        known = self._word_numbers
        return [known[word] if word in known else strangers.get(word, UNKNOWN) for word in words]


def _frequent(counts: Mapping[str, float], fewest: float, most: int) -> list[str]:
    names = (name for name, count in counts.items() if count >= fewest)
    return sorted(names, key=lambda name: (-counts[name], name))[:most]
