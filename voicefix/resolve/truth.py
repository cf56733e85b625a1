"""What each turn really was: the corpus's own labels, or else a rule over the references."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from voicefix.corpus.detections import read_detected_turns
from voicefix.corpus.kaldi import read_text
from voicefix.corpus.turn import Turn, previous_turns
from voicefix.corpus.turn_line import Relation
from voicefix.repair.pairs import contains, label_pair
from voicefix.steer.merge import merge


@dataclass(frozen=True)
class Truth:
    relation: Relation
    request: str | None  # all that the user means by now, if it is known
    form: str = ""  # a finer name, where there is one


@dataclass(frozen=True)
class Case:
    turn: Turn
    text: str  # after rescoring
    truth: Truth | None  # None without references


def read_dialogs(
    data: Path, decode: Path, detections: Path | None, rescored: Path | None, split: str
) -> list[list[Case]]:
    """A pause of over five minutes starts another dialog."""
    turns = read_detected_turns(data, decode, detections, split)
    texts = read_text(rescored / "final" / split / "text") if rescored else {t.id: t.best for t in turns}
    return dialogs_of(turns, [texts[turn.id] for turn in turns])


def dialogs_of(turns: Sequence[Turn], texts: Sequence[str]) -> list[list[Case]]:
    dialogs: list[list[Case]] = []
    latest: dict[str, list[Case]] = {}
    for turn, text, previous in zip(turns, texts, previous_turns(turns), strict=True):
        if previous is None:
            latest[turn.dialog] = []
            dialogs.append(latest[turn.dialog])
        own = latest[turn.dialog]
        own.append(Case(turn, text, _truth(own[-1] if own else None, turn)))
    return dialogs


def _truth(before: Case | None, turn: Turn) -> Truth | None:
    if (said := turn.reference) is None:
        return None
    if before is None:
        return Truth("new", said)
    earlier = before.truth.request if before.truth else None
    relation: Relation | None = turn.labels.get("relation")
    form = turn.labels.get("form", "")
    if relation is None:
        if before.turn.reference is None:
            return None
        correction, form = label_pair(before.turn, turn)
        repeats = said and f"{said} ".startswith(f"{before.turn.reference} ")
        relation = "repeat" if repeats else "repair" if correction else "new"
    if request := turn.labels.get("request"):
        # The simulated user repeats the last turn, which may have been only a part of the request.
        return Truth(
            "repair" if relation == "repeat" and not contains(said, request) else relation, request, form
        )
    meant = {"repair": earlier, "steer": None if earlier is None else merge(earlier, said)}
    return Truth(relation, meant.get(relation, said), form)
