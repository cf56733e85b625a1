"""Edits of a turn's best entry, each with a log probability, and the best texts that they add up to."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from voicefix.guess.knowledge import Knowledge, phrases
from voicefix.phonetics.confusions import sound_of
from voicefix.scoring.differences import differences

# These only steer the search, in nats. A trained model then weighs what it finds.
LM_WEIGHT, WORD_BONUS, RESPELLING_COST, COST_OF_AN_EDIT = 0.6, 2.0, 1.5, 1.5
EDITS_KEPT, RESPELLINGS = 14, 3


class Edit(NamedTuple):
    start: int
    end: int
    text: str


ScoredEdits = Iterator[tuple[Edit, float]]


class Editor:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._respellings = lru_cache(1 << 14)(self._respell)
        self._fluency = lru_cache(1 << 14)(self._score_fluency)

    def learned_edits(self, words: Sequence[str]) -> ScoredEdits:
        for phrase, start, end in phrases(words):
            for said, score in self._knowledge.edits.get(phrase, {}).items():
                yield Edit(start, end, said), score

    def sound_alikes(self, words: Sequence[str]) -> ScoredEdits:
        if not self._knowledge.spellings:
            return
        unknown = [word not in self._knowledge.word_counts for word in words]
        for phrase, start, end in phrases(words, 3):
            alikes = [(entry, 0) for entry in self._knowledge.lexicon.same(sound_of(phrase))]
            if any(unknown[start:end]) and end - start < 3:
                alikes += self._respellings(phrase)
            for entry, edits in alikes:
                if entry != phrase:
                    yield Edit(start, end, entry), -RESPELLING_COST - COST_OF_AN_EDIT * edits

    def combine(self, words: Sequence[str], found: Iterable[tuple[Edit, float]], count: int) -> list[str]:
        """The best sets of edits that do not overlap, taking each one's gain as its own."""
        edits = dict(sorted(found, key=lambda item: item[1]))  # each from the best of its sources
        unedited = self._fluency(" ".join(words))
        gains = {
            edit: score + self._fluency(apply(words, [edit])) - unedited for edit, score in edits.items()
        }
        sets: list[tuple[float, list[Edit]]] = [(0.0, [])]
        for edit in nlargest(EDITS_KEPT + len(words), gains, key=gains.__getitem__):
            sets += [
                (gain + gains[edit], [*own, edit])
                for gain, own in sets
                if all((edit.start >= e.end or edit.end <= e.start) and edit.start != e.start for e in own)
            ]
            sets = sorted(sets, reverse=True)[:count]
        return [apply(words, own) for _, own in sets]

    def _score_fluency(self, text: str) -> float:
        return LM_WEIGHT * (self._knowledge.lm.log_probability(text) + WORD_BONUS * len(text.split()))

    def _respell(self, phrase: str) -> list[tuple[str, int]]:
        sound, knowledge = sound_of(phrase), self._knowledge
        found = knowledge.lexicon.near(sound, RESPELLINGS, min(3, 1 + len(sound) // 4))
        if " " not in phrase:
            most = min(3, 1 + len(phrase) // 4)
            hits = process.extract(
                phrase, knowledge.spellings, scorer=Levenshtein.distance, limit=RESPELLINGS, score_cutoff=most
            )
            found += [(entry, edits) for entry, edits, _ in hits]
        return found


def list_edits(words: Sequence[str], posteriors: Mapping[str, float]) -> ScoredEdits:
    """Where each entry of the list departs from `words`."""
    top = max(posteriors.values())
    for text, probability in posteriors.items():
        other = text.split()
        for start, end, other_start, other_end in differences(words, other):
            yield Edit(start, end, " ".join(other[other_start:other_end])), math.log(probability / top)


def apply(words: Sequence[str], edits: Sequence[Edit]) -> str:
    edited = list(words)
    for start, end, text in sorted(edits, reverse=True):
        edited[start:end] = text.split()
    return " ".join(edited)
