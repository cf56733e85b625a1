"""How well a candidate fits the prompt, the dialog so far, and the time that the turn took."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from voicefix.corpus.query import Query
from voicefix.corpus.text import normalise
from voicefix.corpus.turn import Turn
from voicefix.files import read_json, write_json
from voicefix.guess.lists import duration, list_posteriors, word_chances
from voicefix.phonetics.confusions import sound_of
from voicefix.rescore.lessons import EXTRA, OWN, Lessons
from voicefix.rescore.sheet import FeatureGroup, Features, Models, Sheet, against_first

FEWEST_CASES = 3  # of a situation, for it to get a model
PRIOR_WEIGHT = 8.0  # in word pairs: how much a situation's model leans on the general one
CACHE_WEIGHT = 0.05  # of the dialog's own words, against train's frequencies
EVERYWHERE = "any"


class Context(FeatureGroup):
    """A situation, such as the ending of the prompt, has a bigram model that backs off to the general one."""

    system = "context"
    title = "+ prompt, dialog so far and duration"

    @classmethod
    def learn(cls, lessons: Lessons, folder: Path) -> None:
        queries = lessons.queries(OWN, EXTRA)
        texts = defaultdict(list)
        for query in queries:
            for situation in (EVERYWHERE, *(f"{kind} {name}" for kind, name in _situations(query))):
                texts[situation].append(query.turn.reference or "")
        pairs = {name: _count_pairs(own) for name, own in texts.items() if len(own) >= FEWEST_CASES}
        write_json(folder / "context.json", {"pairs": pairs, "pace": _fit_pace([q.turn for q in queries])})

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        tables = read_json(models.folder / "context.json")
        self._pace = tables["pace"]
        self._pairs = {
            situation: {word: (own, sum(own.values())) for word, own in followers.items()}
            for situation, followers in tables["pairs"].items()
        }
        self._words = sum(models.knowledge.word_counts.values()) + 1

    def __call__(self, sheet: Sheet) -> Features:
        return against_first(self._situation_scores(sheet)) | self._echoes(sheet) | self._timing(sheet)

    def _situation_scores(self, sheet: Sheet) -> dict[str, list[float]]:
        """Log probabilities in each situation, less those anywhere."""
        pairs = [[*pairwise(["", *words, ""])] for words in sheet.words]
        general = {
            pair: self._probability(EVERYWHERE, *pair, self._frequency(pair[1]) if pair[1] else 0.2)
            for pair in {pair for own in pairs for pair in own}
        }
        scores = {}
        for kind, name in _situations(sheet.query):
            gains = {
                p: math.log(self._probability(f"{kind} {name}", *p, base) / base)
                for p, base in general.items()
            }
            scores[f"{kind}_lm"] = [sum(map(gains.__getitem__, own)) for own in pairs]
        return scores

    def _probability(self, situation: str, word: str, follower: str, prior: float) -> float:
        followers, total = self._pairs.get(situation, {}).get(word, ({}, 0))
        return float((followers.get(follower, 0) + PRIOR_WEIGHT * prior) / (total + PRIOR_WEIGHT))

    def _frequency(self, word: str) -> float:
        return (self.models.knowledge.word_counts.get(word, 0) + 1) / self._words

    def _echoes(self, sheet: Sheet) -> dict[str, np.ndarray]:
        """Cache models: a rare word is far likelier once the dialog has used it."""
        lists = [list_posteriors(turn, self.models.knowledge.scale) for turn in sheet.query.earlier]
        chances = [*map(word_chances, lists)]
        prompts = [normalise(turn.prompt or "") for turn in (sheet.turn, *sheet.query.earlier)]
        caches = {
            "prompt": [word_chances({prompts[0]: 1.0})] if prompts[0] else [],
            "earlier_prompts": [word_chances({text: 1.0}) for text in prompts[1:] if text],
            "previous": chances[:1],
            "older": chances[1:],
        }
        lifts = [CACHE_WEIGHT / self._frequency(word) for word in sheet.vocabulary]
        scores = {
            f"{name}_cache": (sheet.counts > 0)
            @ np.log1p(np.multiply(lifts, [max(c.get(word, 0.0) for c in own) for word in sheet.vocabulary]))
            for name, own in caches.items()
            if own
        }
        heard_before = {
            f"{name}_posterior": np.array([max(p.get(text, 0.0) for p in own) for text in sheet.texts])
            for name, own in (("previous", lists[:1]), ("older", lists[1:]))
            if own
        }
        return against_first(scores) | heard_before

    def _timing(self, sheet: Sheet) -> dict[str, np.ndarray]:
        """In logs, how much longer the turn took than its text needs, also at this caller's pace so far."""
        if not (seconds := _seconds(sheet.turn)) or not self._pace:
            return {}
        slowness = math.log(seconds) - np.polyval(self._pace, _log_phones(sheet.texts))
        timed = [(math.log(own), turn.best) for turn in sheet.query.earlier if (own := _seconds(turn))]
        habits = np.array([own for own, _ in timed]) - np.polyval(
            self._pace, _log_phones([t for _, t in timed])
        )
        habit = habits.clip(-0.5, 0.5).sum() / (len(timed) + 2)
        return {
            "slowness": slowness,
            "first_slowness": slowness[0],
            **against_first({"misfit": np.abs(slowness - habit)}),
        }


def _situations(query: Query) -> Iterator[tuple[str, str]]:
    if prompt := [word for word in (query.turn.prompt or "").lower().split() if any(map(str.isalpha, word))]:
        yield "prompt_end", " ".join(prompt[-2:])
        yield "prompt_start", " ".join(prompt[:3])
    if query.previous:
        yield "previous_end", " ".join(query.previous.best.split()[-2:])


def _count_pairs(texts: Sequence[str]) -> dict[str, Counter[str]]:
    """The empty word is a text's edge."""
    followers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, count in Counter(texts).items():
        for word, follower in pairwise(["", *text.split(), ""]):
            followers[word][follower] += count
    return followers


def _seconds(turn: Turn) -> float | None:
    return duration(turn) or (turn.audio.duration if turn.audio else None)


def _log_phones(texts: Sequence[str]) -> np.ndarray:
    return np.log([len(sound_of(text)) + 2 for text in texts])


def _fit_pace(turns: Sequence[Turn]) -> list[float] | None:
    """The line from a text's phones to its seconds, both in logs."""
    timed = [(turn.reference or "", seconds) for turn in turns if (seconds := _seconds(turn))]
    phones = _log_phones([text for text, _ in timed])
    if len(set(phones)) < 2:
        return None
    return [round(float(value), 6) for value in np.polyfit(phones, np.log([own for _, own in timed]), 1)]
