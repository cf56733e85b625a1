"""The request that a dialog has reached, and what each relation makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self, get_args

from rapidfuzz.distance import Levenshtein

from voicefix.corpus.turn import Hypothesis, Turn, distinct
from voicefix.corpus.turn_line import Relation
from voicefix.guess.lists import DEPTH
from voicefix.phonetics.confusions import sound_of
from voicefix.repair.cues import read_cues
from voicefix.steer.merge import merge

RELATIONS: tuple[Relation, ...] = get_args(Relation)
SAID_AGAIN: tuple[Relation, ...] = ("repeat", "repair")
FEWEST_ADDED_PHONES = 3  # a repeat that is this much longer than its rewrite has further words


@dataclass(frozen=True, slots=True)
class Request:
    text: str  # what to act on
    heard: Turn  # first-pass lists of it, which repair and steering read as turn 1
    latest: str  # the text of the last turn, which may have been only a part

    @classmethod
    def of(cls, turn: Turn, text: str) -> Self:
        return cls(text, replace(turn.blind(), nbest=turn.hypotheses[:DEPTH], audio=None), text)

    def followed_by(self, turn: Turn, text: str, relation: Relation, wording: str) -> Request:
        """`text` is the turn's own, and `wording` the whole request's."""
        if not text:
            return self  # a turn in which nothing was heard ends no request
        own = Request.of(turn, text)
        if relation == "new" or wording == text:
            return own
        if relation == "repair" and wording == self.text:
            return replace(self, latest=text)
        # After a rewrite, the old lists would only offer the mended error again.
        nbest = _merged(self.heard, own.heard) if relation == "steer" else (Hypothesis(wording),)
        return Request(wording, Turn(turn.id, turn.dialog, prompt=turn.prompt, nbest=nbest), text)


@dataclass(frozen=True, slots=True)
class Wordings:
    """What the request may become after one turn."""

    plain: Mapping[Relation, str]  # under each relation, without repair's help
    rewrite: str
    score: float  # of the rewrite; 0 if there is none

    @classmethod
    def of(cls, request: Request, text: str, rewrite: str, score: float) -> Self:
        again, merged = without_opener(text, request.text), merge(request.text, text)
        # "Take me to the" and then "the airport": even as a repair, the further words are wanted.
        kept = request.text if merged == f"{request.text} {text}" else merged
        return cls({"new": text, "repeat": again, "repair": kept, "steer": merged}, rewrite, score)

    def under(self, relation: Relation, thresholds: Mapping[Relation, float]) -> str:
        """A rewrite is used if its score is above the relation's threshold."""
        plain = self.plain[relation]
        if relation not in SAID_AGAIN or self.score <= thresholds[relation] or not self.rewrite:
            return plain
        added = len(sound_of(plain)) - len(sound_of(self.rewrite))
        return plain if relation == "repeat" and added >= FEWEST_ADDED_PHONES else self.rewrite


def without_opener(text: str, request: str) -> str:
    """ "No, I said" is dropped, unless the request itself began so."""
    readings = [reading.text for reading in read_cues(text) if reading.cue in ("no", "said")]
    return min([text, *readings], key=lambda own: Levenshtein.distance(sound_of(own), sound_of(request)))


def _merged(first: Turn, second: Turn) -> tuple[Hypothesis, ...]:
    """Each list's entries, joined to the other's best."""
    (one, *_), (two, *_) = first.hypotheses, second.hypotheses
    pairs = [*((own, two) for own in first.hypotheses), *((one, own) for own in second.hypotheses)]
    return distinct(Hypothesis(merge(a.text, b.text), a.score + b.score) for a, b in pairs)[:DEPTH]
