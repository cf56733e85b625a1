"""What every reader gives: a turn as a line of `turns.jsonl` would hold it, and where it was found."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from voicefix.corpus.turn import Turn, Word
from voicefix.corpus.turn_line import Entries, Relation, Text, TurnLine, named


class CorpusLine(TurnLine):
    reference: Annotated[Text | None, named("reference", "ref")] = None
    parse: str | None = None
    relation: Relation | None = None
    other_nbest: Entries | None = None
    split: Literal["train", "dev", "test"] | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """A recording, as a corpus names it."""

    text: str  # a path, or a command that writes the sound
    listing: Path
    place: str
    name: str | None = None  # None if it goes by its turn's id
    is_command: bool = False


@dataclass(slots=True)
class Draft:
    line: CorpusLine
    place: str
    source: Source | None = None
    words: Sequence[Word] | None = None  # timed from the start of the recording


Made = list[tuple[Draft, Turn]]  # the drafts without a fault, each with its turn
