"""What the tasks say of a turn and the request before it. Training and serving share this."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from voicefix.corpus.turn import MOST_WORDS, Turn
from voicefix.phonetics.confusions import sound_of
from voicefix.repair.cues import CUES, read_cues
from voicefix.repair.pairs import LONGEST_TEXT, contains
from voicefix.repair.repairer import Repairer
from voicefix.resolve.request import Request, Wordings
from voicefix.scoring.differences import differences
from voicefix.steer.steerer import Steerer

NAN = math.nan
COMPARED = 4  # entries of each list
LEAST_FIT = 0.55  # repair is the slowest task, and is not asked about a turn with no cue that fits less

FEATURES = (
    *("steer", "repair", "rewrite_likeness", "rewrite_change"),
    *("request_words", "turn_words", "phone_ratio", "likeness", "opening_likeness", "fit", "fit_start"),
    *("list_likeness", "list_fit", "latest_likeness", "holds_turn", "starts_with_request"),
    *("turn_overlap", "request_overlap", "seam", "rarest_shared"),
    *("runs_changed", "changed_phone_edits", "changed_phone_distance", "added_count", "removed_count"),
    *(f"cue_{cue}" for cue in CUES),
    *("request_lm", "request_end", "turn_lm", "turn_start", "joined_lm", "reply_words"),
    *("effort", "request_list", "turn_list", "prompt_asks", "prompt_likeness"),
)


@dataclass(frozen=True)
class Evidence:
    features: NDArray[np.float32]  # (FEATURES,)
    wordings: Wordings


def is_follow_up(request: Request | None, text: str) -> bool:
    """Otherwise the turn is new without question. The limit keeps a chain of steers from growing for ever."""
    return bool(request and request.text and text and f"{request.text} {text}".count(" ") < MOST_WORDS)


class Examiner:
    def __init__(self, repair: Path, steer: Path, reply_words: Collection[str]) -> None:
        """`reply_words` are those of short answers and commands, such as "thanks"."""
        self._repairer, self._steerer = Repairer(repair), Steerer(steer)
        self._knowledge, self._reply_words = self._repairer.knowledge, set(reply_words)

    def __call__(self, request: Request, turn: Turn, text: str) -> Evidence:
        """`text` is the turn after rescoring."""
        before, now = request.text[:LONGEST_TEXT], text[:LONGEST_TEXT]
        values = _sounds(request, turn, before, now) | self._words(before, now) | self._fluency(before, now)
        cues = {reading.cue for reading in read_cues(now)}
        values |= {f"cue_{cue}": cue in cues for cue in CUES}
        rewrite, score = "", 0.0
        if cues.intersection(CUES) or max(values["list_fit"], values["list_likeness"]) >= LEAST_FIT:
            found = self._repairer(request.heard, turn)
            rewrite, score = found.rewrite, found.score
            values |= {
                "repair": score,
                "rewrite_likeness": _likeness(rewrite[:LONGEST_TEXT], now),
                "rewrite_change": _likeness(rewrite[:LONGEST_TEXT], before),
            }
        asked = request.heard.prompt
        values |= {
            "steer": self._steerer.probability(request.heard.best, turn.best),
            "effort": NAN if turn.effort is None else turn.effort,
            "request_list": len(request.heard.hypotheses) > 1,
            "turn_list": len(turn.hypotheses) > 1,
            "prompt_asks": turn.prompt.rstrip().endswith("?") if turn.prompt else NAN,
            "prompt_likeness": fuzz.ratio(asked, turn.prompt) if asked and turn.prompt else NAN,
        }
        features = np.array([values.get(name, NAN) for name in FEATURES], np.float32)
        return Evidence(features, Wordings.of(request, text, rewrite, score))

    def _words(self, before: str, now: str) -> dict[str, float]:
        old, new, counts = before.split(), now.split(), self._knowledge.word_counts
        shared, runs = {*old} & {*new}, differences(old, new)
        removed = [word for run in runs for word in old[run.start : run.end]]
        added = [word for run in runs for word in new[run.other_start : run.other_end]]
        sounds = sound_of(" ".join(added)), sound_of(" ".join(removed))
        rarest = {
            name: min((counts.get(word, 0) for word in words), default=NAN)
            for name, words in (("rarest_shared", shared), ("added_count", added), ("removed_count", removed))
        }
        return rarest | {
            "request_words": len(old),
            "turn_words": len(new),
            "holds_turn": contains(before, now),
            "starts_with_request": new[: len(old)] == old,
            "turn_overlap": len(shared) / len({*new}),
            "request_overlap": len(shared) / len({*old}),
            # "Wake me at" and "at seven" share a word, and yet nothing is said again.
            "seam": sum(old[-size:] == new[:size] for size in range(1, len(new))),
            "runs_changed": len(runs),
            "changed_phone_edits": Levenshtein.distance(*sounds),
            "changed_phone_distance": Levenshtein.normalized_distance(*sounds),
            "reply_words": sum(word in self._reply_words for word in new) / len(new),
        }

    def _fluency(self, before: str, now: str) -> dict[str, float]:
        one, two, joined = map(self._knowledge.lm.word_log_probabilities, (before, now, f"{before} {now}"))
        return {
            "request_lm": sum(one) / len(one),
            "request_end": one[-1],
            "turn_lm": sum(two) / len(two),
            "turn_start": two[0],
            "joined_lm": sum(joined) - sum(one) - sum(two),
        }


def _sounds(request: Request, turn: Turn, before: str, now: str) -> dict[str, float]:
    olds, news = (
        [sound_of(text), *(sound_of(entry.text[:LONGEST_TEXT]) for entry in own.hypotheses[:COMPARED])]
        for text, own in ((before, request.heard), (now, turn))
    )
    old, readings = olds[0], [sound_of(reading.text) for reading in read_cues(now)]
    part = max(readings, key=lambda reading: _fit(old, reading))
    place = fuzz.partial_ratio_alignment(part, old)
    return {
        "phone_ratio": len(news[0]) / max(len(old), 1),
        "likeness": max(Levenshtein.normalized_similarity(old, reading) for reading in readings),
        "opening_likeness": Levenshtein.normalized_similarity(old, news[0][: len(old)]),
        "fit": _fit(old, part),
        "fit_start": place.dest_start / max(len(old), 1) if place else NAN,
        "list_likeness": max(Levenshtein.normalized_similarity(a, b) for a in olds for b in news),
        "list_fit": max(_fit(a, b) for a in olds[:2] for b in news),
        "latest_likeness": _likeness(request.latest[:LONGEST_TEXT], now),
    }


def _fit(whole: str, part: str) -> float:
    """partial_ratio finds the shorter in the longer, and a shorter whole cannot hold the part."""
    return fuzz.partial_ratio(part, whole) / 100 * min(1, len(whole) / max(len(part), 1))


def _likeness(first: str, second: str) -> float:
    return Levenshtein.normalized_similarity(sound_of(first), sound_of(second))
