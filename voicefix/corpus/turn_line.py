"""One line of `turns.jsonl`, as far as a running system knows it."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from voicefix.corpus.turn import MOST_WORDS, Hypothesis, Turn, distinct
from voicefix.errors import InputError

MOST_HYPOTHESES = 1000
LONGEST_ID = 200

Text = Annotated[str, Field(max_length=40 * MOST_WORDS)]
Relation = Literal["new", "repeat", "repair", "steer"]
Normaliser = Callable[[str], str]


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Entry(Record):
    text: Text
    score: float | None = None
    acoustic: float | None = None
    lm: float | None = None


class TurnLine(Record):
    dialog: str = Field(min_length=1)
    id: str | None = Field(None, min_length=1, max_length=LONGEST_ID)
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    prompt: Text | None = None
    nbest: list[_Entry] | None = Field(None, max_length=MOST_HYPOTHESES)
    text: Text | None = None
    audio: str | None = None

    def to_turn(self, number: int, normalise: Normaliser) -> Turn:
        """Without its audio. `number` counts the dialog's turns from 1."""
        if self.nbest is None and self.text is None and not self.audio:
            raise InputError("a turn needs one of nbest, text or audio")
        if self.start is not None and self.end is not None and self.end < self.start:
            raise InputError(f"the turn ends ({self.end}) before it starts ({self.start})")
        turn_id = self.id or f"{'_'.join(self.dialog.split())}-{number:03d}"
        nbest = self._read_list(normalise)
        return Turn(turn_id, self.dialog, self.speaker or None, self.start, self.end, self.prompt, nbest)

    def _read_list(self, normalise: Normaliser) -> tuple[Hypothesis, ...] | None:
        if not self.nbest and self.text is not None:
            return (Hypothesis(read_words(self.text, normalise)),)
        if self.nbest is None:
            return None
        if len({entry.score is None for entry in self.nbest}) > 1:
            raise InputError("some hypotheses have a score and others have none")
        return distinct(
            Hypothesis(read_words(e.text, normalise), e.score or 0.0, e.acoustic, e.lm) for e in self.nbest
        )


def read_words(text: str, normalise: Normaliser) -> str:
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
