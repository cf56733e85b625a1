"""A pair's candidate rewrites, and the evidence for each. Training and serving share this."""

import math
import re
from collections import OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeInt, PositiveInt
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from voicefix.corpus.turn import Turn, seconds_between
from voicefix.guess.evidence import EVIDENCE
from voicefix.guess.guesser import Guess, Guesser, Vector, log_probabilities
from voicefix.guess.knowledge import Knowledge
from voicefix.guess.lists import duration
from voicefix.guess.splices import Reading, splices
from voicefix.phonetics.confusions import sound_of
from voicefix.repair.cues import CUES, read_cues
from voicefix.repair.pairs import contains, within_limit
from voicefix.scoring.differences import differences
from voicefix.training.config import Config

TURNS_REMEMBERED = 4  # turn 2 of one pair is turn 1 of the next
NAN, LARGEST = math.nan, float(np.finfo(np.float16).max)

CHANGE = (
    *(
        "added_words",
        "removed_words",
        "runs_changed",
        "added_phones",
        "removed_phones",
        "changed_phone_edits",
    ),
    *("changed_phone_distance", "changed_letter_distance", "added_in_second", "removed_in_second"),
    *("added_in_first", "removed_in_first", "added_count", "removed_count", "removes_rejected"),
    *("doubled_word", "added_stress", "added_in_prompt", "removed_in_prompt"),
)
SUPPORT = (
    *("holds_second", "gains_second", "equals_second", "holds_best_reading", "holds_cued", "gains_lift"),
    *("second_fit", "second_fit_gain", "second_likeness", "words_from_second"),
)
STANDING = ("first_probability", "first_rank", "over_best", "lm_gain", "joint_probability")
PAIR = (
    *(f"cue_{cue}" for cue in CUES),
    *(
        f"{turn}_{name}"
        for turn in ("first", "second")
        for name in ("list", "length", "seconds", "sureness", "trust")
    ),
    *("second_lm", "joined_lm", "second_in_best", "correction_probability", "prompt_likeness"),
    *("prompt_words", "prompt_asks", "pause", "duration_ratio", "best_likeness", "word_overlap", "effort"),
)
FEATURES = (*EVIDENCE, *CHANGE, *SUPPORT, *STANDING, *PAIR)
FROM_AUDIO = ("added_stress", "effort")


class Search(Config):
    """See egs/repair/conf/candidates.yaml."""

    edited_texts: PositiveInt
    first_texts: PositiveInt
    bases: NonNegativeInt
    second_texts: PositiveInt
    readings: PositiveInt


@dataclass(frozen=True)
class Candidates:
    texts: list[str]  # the first is turn 1's 1-best
    features: NDArray[np.float16]  # (texts, FEATURES); half precision halves the memory for training


@dataclass(frozen=True)
class _FollowUp:
    guess: Guess
    texts: dict[str, float]  # the likeliest, with their probabilities
    readings: list[Reading]  # of those texts; the 1-best's come first
    rejected: list[str]  # the sounds of the words that they call wrong
    stress: dict[str, float]  # of the 1-best's words
    prompt: set[str]  # its words, which often echo what the system understood of turn 1


class PairDescriber:
    def __init__(self, knowledge: Knowledge, weights: Vector, search: Search) -> None:
        self._knowledge, self._weights, self._search = knowledge, weights, search
        self._guesser = Guesser(knowledge, search.edited_texts)
        self._recent: OrderedDict[object, Guess] = OrderedDict()

    def __call__(self, first: Turn, second: Turn) -> Candidates:
        if not within_limit(first, second):
            return Candidates([first.best], np.full((1, len(FEATURES)), NAN, np.float16))
        first, second = first.blind(), second.blind()
        one, two = self._guess(first), self._follow_up(second)
        likely = list(self._likeliest(one, self._search.first_texts))
        bases = list(dict.fromkeys([first.best, *likely[: self._search.bases]]))
        spliced = splices(bases, two.readings[: self._search.readings], self._knowledge.lm)
        texts = list(dict.fromkeys([first.best, *likely, *spliced]))
        evidence = self._guesser.evidence(one, texts)
        log_first = log_probabilities(evidence, self._weights)
        support = self._support(texts, two)
        # Bayes' rule: a text that holds turn 2 makes turn 2 likelier than it is alone.
        joint = log_first + support["gains_lift"]
        joint = np.exp(joint - np.logaddexp.reduce(joint))
        lm = evidence[:, EVIDENCE.index("lm")]
        columns = support | {
            "first_probability": log_first,
            "first_rank": np.argsort(np.argsort(-log_first, kind="stable")),
            "over_best": log_first - log_first[0],
            "lm_gain": lm - lm[0],
            "joint_probability": joint,
        }
        shared = self._pair_features(first, second, one, two) | {
            "second_in_best": support["holds_second"][0],
            "correction_probability": (joint * (support["gains_second"] > 0)).sum(),
        }
        table = np.column_stack(
            [
                evidence,
                [self._change(text, one, two) for text in texts],
                *(columns[name] for name in (*SUPPORT, *STANDING)),
                np.tile([shared[name] for name in PAIR], (len(texts), 1)),
            ]
        )
        return Candidates(texts, table.clip(-LARGEST, LARGEST).astype(np.float16))

    def _guess(self, turn: Turn) -> Guess:
        key = (turn.hypotheses, turn.prompt, duration(turn))
        if key not in self._recent:
            self._recent[key] = self._guesser(turn)
        guess = self._recent[key]
        if len(self._recent) > TURNS_REMEMBERED:
            self._recent.popitem(last=False)
        return guess

    def _likeliest(self, guess: Guess, count: int) -> dict[str, float]:
        probabilities = np.exp(log_probabilities(guess.evidence, self._weights))
        order = np.argsort(-probabilities, kind="stable")[:count]
        return {guess.texts[place]: float(probabilities[place]) for place in order}

    def _follow_up(self, turn: Turn) -> _FollowUp:
        guess = self._guess(turn)
        texts = self._likeliest(guess, self._search.second_texts)
        # The 1-best always counts: it may hold a name that train lacks.
        texts = {turn.best: texts.get(turn.best, min(texts.values()))} | texts
        # A text's readings as a repair are more use than the text with its cue left in.
        readings = list(dict.fromkeys(r for text in texts for r in reversed(read_cues(text)) if r.text))
        stress = zip(turn.best.split(), turn.stress or (), strict=False)
        return _FollowUp(
            guess,
            texts,
            readings,
            rejected=[sound_of(reading.rejected) for reading in readings if reading.rejected],
            stress={word: value for word, value in stress if value is not None},
            prompt=set(re.findall(r"[\w']+", (turn.prompt or "").lower())),
        )

    def _support(self, texts: Sequence[str], two: _FollowUp) -> dict[str, np.ndarray]:
        """How much of turn 2's probability each text accounts for."""
        meant = list(dict.fromkeys(reading.text for reading in two.readings)) or [""]
        held = np.array([[contains(text, part) for part in meant] for text in texts])
        sounds, meant_sounds = [*map(sound_of, texts)], [*map(sound_of, meant)]
        fit = cdist(sounds, meant_sounds, scorer=fuzz.partial_ratio) / 100
        # partial_ratio finds the shorter in the longer, and a text shorter than turn 2 does not hold it.
        fit *= np.minimum(1, np.divide.outer([*map(len, sounds)], np.maximum([*map(len, meant_sounds)], 1)))
        likeness = cdist(sounds, meant_sounds, scorer=Levenshtein.normalized_similarity)
        lift = np.exp([min(30, -self._knowledge.lm.log_probability(part)) / 2 for part in meant])
        readings = [[r for r in read_cues(text) if r.text] for text in two.texts]
        reads_as = np.array([[part in {r.text for r in own} for part in meant] for own in readings])
        cued = np.array([[part in {r.text for r in own if r.cue} for part in meant] for own in readings])
        weights = np.array([*two.texts.values()])

        def expected(values: np.ndarray, among: np.ndarray = reads_as) -> np.ndarray:
            """(texts, meant) to (texts,): each text of turn 2 counts by its best reading."""
            return ((values[:, None, :] * among).max(axis=2) * weights).sum(axis=1)

        gained, fits = held & ~held[0], expected(fit)
        heard = two.guess.expected.words
        return {
            "holds_second": expected(held),
            "gains_second": expected(gained),
            "equals_second": expected(np.equal.outer(np.array(texts), np.array(meant))),
            "holds_best_reading": (held * reads_as[0]).max(axis=1),
            "holds_cued": expected(held, cued),
            "gains_lift": np.log1p(expected(gained * lift)),
            "second_fit": fits,
            "second_fit_gain": fits - fits[0],
            "second_likeness": expected(likeness),
            "words_from_second": np.array([_mean(heard, text.split()) for text in texts]),
        }

    def _change(self, text: str, one: Guess, two: _FollowUp) -> tuple[float, ...]:
        old, new = one.texts[0].split(), text.split()
        runs = differences(old, new)
        removed = [word for run in runs for word in old[run.start : run.end]]
        added = [word for run in runs for word in new[run.other_start : run.other_end]]
        sounds = ["".join(map(sound_of, words)) for words in (added, removed)]
        counts = self._knowledge.word_counts
        return (
            *(len(added), len(removed), len(runs), *map(len, sounds)),
            Levenshtein.distance(*sounds),
            Levenshtein.normalized_distance(*sounds),
            Levenshtein.normalized_distance("".join(added), "".join(removed)),
            *(_mean(guess.expected.words, words) for guess in (two.guess, one) for words in (added, removed)),
            *(min((counts.get(word, 0) for word in words), default=NAN) for words in (added, removed)),
            max((Levenshtein.normalized_similarity(sound, sounds[1]) for sound in two.rejected), default=NAN),
            len(new) - len(set(new)) - len(old) + len(set(old)),
            max((two.stress[word] for word in added if word in two.stress), default=NAN),
            *(len(two.prompt.intersection(words)) if two.prompt else NAN for words in (added, removed)),
        )

    def _pair_features(self, first: Turn, second: Turn, one: Guess, two: _FollowUp) -> dict[str, float]:
        lm = self._knowledge.lm
        features: defaultdict[str, float] = defaultdict(float)
        for text, probability in two.guess.posteriors.items():
            for cue in {reading.cue for reading in read_cues(text)}:
                features[f"cue_{cue}"] += probability
        for name, guess in (("first", one), ("second", two.guess)):
            probabilities = np.exp(log_probabilities(guess.evidence, self._weights))
            features[f"{name}_list"], features[f"{name}_length"] = (
                len(guess.posteriors),
                guess.expected.length,
            )
            features[f"{name}_sureness"], features[f"{name}_trust"] = probabilities.max(), probabilities[0]
        alone = lm.log_probability(second.best)
        durations, words = (duration(first), duration(second)), (one.expected.words, two.guess.expected.words)
        shared = sum(min(chance, words[1].get(word, 0.0)) for word, chance in words[0].items())
        return features | {
            "second_lm": alone / (len(second.best.split()) + 1),
            "joined_lm": lm.log_probability(f"{first.best} {second.best}")
            - lm.log_probability(first.best)
            - alone,
            "prompt_likeness": fuzz.ratio(first.prompt, second.prompt)
            if first.prompt and second.prompt
            else NAN,
            "duration_ratio": durations[1] / durations[0] if durations[0] and durations[1] else NAN,
            "first_seconds": durations[0] or NAN,
            "second_seconds": durations[1] or NAN,
            "pause": seconds_between(first, second) or NAN,
            "prompt_words": len(two.prompt) or NAN,
            "prompt_asks": second.prompt.rstrip().endswith("?") if second.prompt else NAN,
            "best_likeness": Levenshtein.normalized_similarity(sound_of(first.best), sound_of(second.best)),
            "word_overlap": shared / (sum(words[1].values()) + 0.01),
            "effort": NAN if second.effort is None else second.effort,
        }


def _mean(chances: Mapping[str, float], words: Sequence[str]) -> float:
    return sum(chances.get(word, 0.0) for word in words) / len(words) if words else NAN
