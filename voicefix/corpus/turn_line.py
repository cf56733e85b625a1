"""One line of `turns.jsonl`, as far as a running system knows it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    ValidationError,
)

from voicefix.corpus.text import Normaliser
from voicefix.corpus.turn import MOST_WORDS, Hypothesis, Turn, distinct
from voicefix.errors import InputError

MOST_HYPOTHESES = 1000
LONGEST_ID = 200
LONGEST_TEXT = 40 * MOST_WORDS  # characters

Relation = Literal["new", "repeat", "repair", "steer"]


def _joined(value: Any) -> Any:
    """icefall gives a text as a list of words, and Whisper as a list of segments or of timed words."""
    if not isinstance(value, list):
        return value
    parts: list[Any] = [
        part.get("text", part.get("word")) if isinstance(part, dict) else part for part in value
    ]
    return " ".join(parts) if all(isinstance(part, str) for part in parts) else value


def _as_record(entry: Any) -> Any:
    """A hypothesis may also be a bare text, or a text and its score."""
    match entry:
        case [text, int() | float() as score]:
            return {"text": text, "score": score}
        case str() | list():
            return {"text": entry}
    return entry


def named(*names: str) -> Any:
    return Field(validation_alias=AliasChoices(*names))


Text = Annotated[str, BeforeValidator(_joined)]


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


@dataclass(slots=True)
class Entry:
    text: Annotated[Text, named("text", "hyp", "transcript", "words", "segments")]
    score: Annotated[float | None, named("score", "tot_score", "avg_logprob", "logprob", "confidence")] = None
    acoustic: Annotated[float | None, named("acoustic", "am_score")] = None
    lm: Annotated[float | None, named("lm", "lm_score")] = None

    @property
    def total(self) -> float | None:
        return (
            self.acoustic + (self.lm or 0.0)
            if self.score is None and self.acoustic is not None
            else self.score
        )


Entries = Annotated[list[Annotated[Entry, BeforeValidator(_as_record)]], Field(max_length=MOST_HYPOTHESES)]


class TurnLine(Record):
    dialog: str = Field(min_length=1)
    id: Annotated[str | None, named("id", "cut_id")] = Field(None, min_length=1, max_length=LONGEST_ID)
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    prompt: str | None = Field(None, max_length=LONGEST_TEXT)
    nbest: Annotated[Entries | None, named("nbest", "hyps", "hypotheses")] = None
    text: Annotated[Text | None, named("text", "hyp", "segments")] = None
    audio: str | None = None
    audio_start: NonNegativeFloat | None = None
    audio_end: NonNegativeFloat | None = None
    audio_channel: NonNegativeInt | None = None

    def turn_id(self, number: int) -> str:
        """`number` counts the dialog's turns from 1."""
        return self.id or f"{'_'.join(self.dialog.split())}-{number:03d}"

    def to_turn(self, number: int, normalise: Normaliser) -> Turn:
        """Without its audio."""
        if self.nbest is None and self.text is None and not self.audio:
            raise InputError("a turn needs one of nbest, text or audio")
        if self.start is not None and self.end is not None and self.end < self.start:
            raise InputError(f"the turn ends ({self.end}) before it starts ({self.start})")
        entries = self.nbest if self.nbest or self.text is None else [Entry(self.text)]
        nbest = None if entries is None else read_list(entries, normalise)
        return Turn(
            self.turn_id(number), self.dialog, self.speaker or None, self.start, self.end, self.prompt, nbest
        )


def read_list(entries: list[Entry], normalise: Normaliser) -> tuple[Hypothesis, ...]:
    if len({entry.total is None for entry in entries}) > 1:
        raise InputError("some hypotheses have a score and others have none")
    return distinct(
        Hypothesis(read_words(e.text, normalise), e.total or 0.0, e.acoustic, e.lm) for e in entries
    )


def read_words(text: str, normalise: Normaliser) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"a text has {len(text):,} characters; a turn's limit is {MOST_WORDS} words"
            f" and {LONGEST_TEXT:,} characters"
        )
    words = normalise(text)
    if (count := words.count(" ") + 1) > MOST_WORDS:
        raise InputError(f"a text has {count} words; a turn's limit is {MOST_WORDS}")
    return words


def check_order(start: float | None, before: float | None) -> None:
    """Out of order, a later turn would be taken for context."""
    if start is not None and before is not None and start < before:
        raise InputError(f"the turn starts at {start}, before the one above it in its dialog ({before})")


def causes(error: ValidationError) -> list[str]:
    return [
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" if fault["loc"] else fault["msg"]
        for fault in error.errors()
    ]
