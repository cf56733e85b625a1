"""Texts that a turn's list lacks: edits of its best entry, and transcripts known from train."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from voicefix.guess.expectation import Expectation
from voicefix.guess.knowledge import Knowledge, phrases
from voicefix.phonetics.confusions import sound_of
from voicefix.scoring.differences import differences

# These only steer the search, in nats. A trained model then weighs what it finds.
LM_WEIGHT, WORD_BONUS, RESPELLING_COST, COST_OF_AN_EDIT = 0.6, 2.0, 1.5, 1.5
EDITS_KEPT, EDITED_TEXTS, KNOWN_TEXTS, RESPELLINGS = 14, 14, 5, 3


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class Proposer:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._respellings = lru_cache(1 << 14)(self._respell)

    def __call__(self, posteriors: Mapping[str, float], expected: Expectation) -> list[str]:
        """The list's own entries come first."""
        best = next(iter(posteriors))
        near = self._knowledge.transcripts.near(sound_of(best), KNOWN_TEXTS, 2 + len(sound_of(best)) // 2)
        unlisted = [text for text in expected.transcripts if text not in posteriors]
        likely = nlargest(KNOWN_TEXTS, unlisted, key=expected.transcripts.__getitem__)
        edited = self._combine(best.split(), self._edits(best.split(), posteriors))
        return list(dict.fromkeys([*posteriors, *edited, *likely, *(text for text, _ in near)]))

    def _edits(self, words: Sequence[str], posteriors: Mapping[str, float]) -> dict[_Edit, float]:
        """Each with a log probability, from the best of its sources."""
        found = [*self._learned_edits(words), *self._sound_alikes(words), *_list_edits(words, posteriors)]
        return dict(sorted(found, key=lambda item: item[1]))

    def _learned_edits(self, words: Sequence[str]) -> Iterator[tuple[_Edit, float]]:
        for phrase, start, end in phrases(words):
            for said, score in self._knowledge.edits.get(phrase, {}).items():
                yield _Edit(start, end, said), score

    def _sound_alikes(self, words: Sequence[str]) -> Iterator[tuple[_Edit, float]]:
        unknown = [word not in self._knowledge.word_counts for word in words]
        for phrase, start, end in phrases(words, 3):
            alikes = [(entry, 0) for entry in self._knowledge.lexicon.same(sound_of(phrase))]
            if any(unknown[start:end]) and end - start < 3:
                alikes += self._respellings(phrase)
            for entry, edits in alikes:
                if entry != phrase:
                    yield _Edit(start, end, entry), -RESPELLING_COST - COST_OF_AN_EDIT * edits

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

    def _combine(self, words: Sequence[str], edits: Mapping[_Edit, float]) -> list[str]:
        """The best sets of edits that do not overlap, taking each one's gain as its own."""

        def fluency(text: str) -> float:
            return LM_WEIGHT * (self._knowledge.lm.log_probability(text) + WORD_BONUS * len(text.split()))

        unedited = fluency(" ".join(words))
        gains = {edit: score + fluency(_apply(words, [edit])) - unedited for edit, score in edits.items()}
        sets: list[tuple[float, list[_Edit]]] = [(0.0, [])]
        for edit in nlargest(EDITS_KEPT + len(words), gains, key=gains.__getitem__):
            sets += [
                (gain + gains[edit], [*own, edit])
                for gain, own in sets
                if all(edit.start >= e.end or edit.end <= e.start for e in own)
                and all(edit.start != e.start for e in own)
            ]
            sets = nlargest(EDITED_TEXTS, sets)
        return [_apply(words, own) for _, own in sets]


def _list_edits(words: Sequence[str], posteriors: Mapping[str, float]) -> Iterator[tuple[_Edit, float]]:
    top = max(posteriors.values())
    for text, probability in posteriors.items():
        other = text.split()
        for start, end, other_start, other_end in differences(words, other):
            yield _Edit(start, end, " ".join(other[other_start:other_end])), math.log(probability / top)


def _apply(words: Sequence[str], edits: Sequence[_Edit]) -> str:
    edited = list(words)
    for start, end, text in sorted(edits, reverse=True):
        edited[start:end] = text.split()
    return " ".join(edited)
