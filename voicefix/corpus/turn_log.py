"""Users' own logs: `turns.jsonl`, one turn a line, in spoken order."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from voicefix.corpus.audio import with_audio
from voicefix.corpus.indented_tree import read_tree
from voicefix.corpus.text import normalise
from voicefix.corpus.turn import MOST_WORDS, Hypothesis, Turn, distinct
from voicefix.errors import InputError, raise_faults
from voicefix.files import read_lines

MOST_HYPOTHESES = 1000
LONGEST_ID = 200

Text = Annotated[str, Field(max_length=40 * MOST_WORDS)]


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Entry(Record):
    text: Text
    score: float | None = None
    acoustic: float | None = None
    lm: float | None = None


class _Line(Record):
    dialog: str = Field(min_length=1)
    id: str | None = Field(None, min_length=1, max_length=LONGEST_ID)
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    prompt: str | None = None
    nbest: list[_Entry] | None = Field(None, max_length=MOST_HYPOTHESES)
    text: Text | None = None
    audio: str | None = None
    reference: Text | None = None
    parse: str | None = None
    relation: Literal["new", "repeat", "repair", "steer"] | None = None


class TurnLogReader:
    """Reads one log a split, and reports the faults of all of them together."""

    def __init__(self) -> None:
        self.audio_files: list[Path] = []
        self._places: dict[str, str] = {}  # where each id was first seen
        self._turn_counts: Counter[str] = Counter()

    def read(self, logs: Mapping[str, Path]) -> dict[str, list[Turn]]:
        splits: dict[str, list[Turn]] = {split: [] for split in logs}
        faults = []
        for split, path in logs.items():
            latest_start: dict[str, float] = {}
            for number, text in read_lines(path):
                place = f"{path}:{number}"
                try:
                    turn = self._read_turn(_Line.model_validate_json(text), path.parent, place)
                    _check_order(turn, latest_start)
                    splits[split].append(turn)
                except ValidationError as error:
                    faults += [f"{place}: {cause}" for cause in causes(error)]
                except InputError as error:
                    faults.append(f"{place}: {error}")
        raise_faults(faults)
        return splits

    def _read_turn(self, line: _Line, folder: Path, place: str) -> Turn:
        if line.nbest is None and line.text is None and not line.audio:
            raise InputError("a turn needs one of nbest, text or audio")
        if line.start is not None and line.end is not None and line.end < line.start:
            raise InputError(f"the turn ends ({line.end}) before it starts ({line.start})")
        if parse := line.parse if (line.parse or "").strip() else None:
            read_tree(parse)  # so that a fault is named with its line
        turn = Turn(
            id=self._claim_id(line, place),
            dialog=line.dialog,
            speaker=line.speaker or None,
            start=line.start,
            end=line.end,
            prompt=line.prompt,
            nbest=_read_list(line),
            reference=None if line.reference is None else _read_words(line.reference),
            parse=parse,
            labels={"relation": line.relation} if line.relation else {},
        )
        if not line.audio:
            return turn
        self.audio_files.append(folder / line.audio)
        return with_audio(turn, folder / line.audio)

    def _claim_id(self, line: _Line, place: str) -> str:
        self._turn_counts[line.dialog] += 1
        turn_id = line.id or f"{'_'.join(line.dialog.split())}-{self._turn_counts[line.dialog]:03d}"
        if turn_id.split() != [turn_id] or not turn_id.isprintable():
            raise InputError(f"the id {turn_id!r} has white space, which Kaldi's formats cannot hold")
        if (first := self._places.setdefault(turn_id, place)) != place:
            raise InputError(f"the id {turn_id} is already used at {first}")
        return turn_id


def _read_words(text: str) -> str:
    words = normalise(text)
    if (count := words.count(" ") + 1) > MOST_WORDS:
        raise InputError(f"a text has {count} words; a turn's limit is {MOST_WORDS}")
    return words


def _read_list(line: _Line) -> tuple[Hypothesis, ...] | None:
    if not line.nbest and line.text is not None:
        return (Hypothesis(_read_words(line.text)),)
    if line.nbest is None:
        return None
    if len({entry.score is None for entry in line.nbest}) > 1:
        raise InputError("some hypotheses have a score and others have none")
    return distinct(Hypothesis(_read_words(e.text), e.score or 0.0, e.acoustic, e.lm) for e in line.nbest)


def _check_order(turn: Turn, latest_start: dict[str, float]) -> None:
    """Out of order, a later turn would be taken for context."""
    if turn.start is not None:
        before, latest_start[turn.dialog] = latest_start.get(turn.dialog, turn.start), turn.start
        if turn.start < before:
            raise InputError(
                f"the turn starts at {turn.start}, before the one above it in its dialog ({before})"
            )


def causes(error: ValidationError) -> list[str]:
    return [
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" if fault["loc"] else fault["msg"]
        for fault in error.errors()
    ]
