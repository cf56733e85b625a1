"""The plain data classes that training and serving share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from voicefix.corpus.lattice import Lattice

SPLITS = ("train", "dev", "test")
MOST_WORDS = 500  # in a turn
CONTEXT_SECONDS = 300.0  # section 5.1: an older turn is no context


@dataclass(frozen=True, slots=True)
class Hypothesis:
    text: str
    score: float = 0.0  # higher is better
    acoustic: float | None = None
    lm: float | None = None

    def to_dict(self) -> dict[str, Any]:
        record = {"text": self.text, "score": self.score, "acoustic": self.acoustic, "lm": self.lm}
        return {name: value for name, value in record.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Audio:
    recording: dict[str, Any]  # a Lhotse recording, as its manifest holds it
    offset: float
    duration: float
    digest: str  # of the sound, so that posteriors follow it through renames
    channel: int | None = None  # from 0; None is the mean of all

    @property
    def path(self) -> str:
        return str(self.recording["sources"][0]["source"])


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: float  # seconds into the turn's audio
    end: float
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    dialog: str
    speaker: str | None = None
    start: float | None = None  # seconds into the dialog
    end: float | None = None
    prompt: str | None = None  # what the system said before this turn
    nbest: tuple[Hypothesis, ...] | None = None  # best first; None until the turn is decoded
    audio: Audio | None = None
    words: tuple[Word, ...] | None = None
    phones: tuple[Word, ...] | None = None  # in ARPAbet
    effort: float | None = None  # the probability that it is more effortful than the previous turn
    stress: tuple[float | None, ...] | None = None  # for each word of the 1-best, against that turn
    reference: str | None = None
    parse: str | None = None
    labels: dict[str, Any] = field(default_factory=dict)  # what a simulator knows to be true
    lattice: Lattice | None = None  # from --search k2; only rescoring reads it

    @property
    def hypotheses(self) -> tuple[Hypothesis, ...]:
        """Never empty: a turn in which nothing was recognised still counts, as the empty text."""
        return self.nbest or (Hypothesis(""),)

    @property
    def best(self) -> str:
        return self.hypotheses[0].text

    def blind(self) -> Turn:
        """The turn as a running system sees it."""
        return replace(self, reference=None, parse=None, labels={})


def distinct(hypotheses: Iterable[Hypothesis]) -> tuple[Hypothesis, ...]:
    """Sort best first, ties in the order given, and keep the best entry for each text."""
    best: dict[str, Hypothesis] = {}
    for hypothesis in sorted(hypotheses, key=lambda hypothesis: -hypothesis.score):
        best.setdefault(hypothesis.text, hypothesis)
    return tuple(best.values())


def previous_turns(turns: Sequence[Turn]) -> list[Turn | None]:
    """For each turn, the one before it in its dialog, unless that is known to be over five minutes old."""
    latest: dict[str, Turn] = {}
    previous: list[Turn | None] = []
    for turn in turns:
        before = latest.get(turn.dialog)
        previous.append(before if before and seconds_between(before, turn) <= CONTEXT_SECONDS else None)
        latest[turn.dialog] = turn
    return previous


def seconds_between(first: Turn, second: Turn) -> float:
    """0 if it is not known."""
    ended = first.start if first.end is None else first.end
    started = second.end if second.start is None else second.start
    return 0.0 if ended is None or started is None else started - ended
