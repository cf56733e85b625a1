"""Lhotse's recordings and supervisions, or its cuts. They are read as JSON, so that a fault has its line."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from voicefix.corpus.turn import Word
from voicefix.corpus.turn_line import Record
from voicefix.errors import InputError
from voicefix.importing.dialogs import Utterance
from voicefix.importing.draft import Source
from voicefix.importing.findings import Findings
from voicefix.importing.logs import read_records
from voicefix.importing.tables import read_number

# A supervision's custom fields, and those of `turns.jsonl` that they are.
CUSTOM = {name: name for name in ("dialog", "prompt", "nbest", "other_nbest", "parse", "relation")} | {
    "dialog_start": "start",
    "dialog_end": "end",
}


class _Source(Record):
    type: Literal["file", "command"]
    channels: list[int]
    source: str


class _Recording(Record):
    id: str
    sources: list[_Source] = Field(min_length=1)
    transforms: list[dict[str, Any]] | None = None


class _Supervision(Record):
    id: str
    recording_id: str
    start: float
    duration: float
    channel: int | list[int] = 0
    text: str | None = None
    speaker: str | None = None
    custom: dict[str, Any] | None = None
    alignment: dict[str, list[Any]] | None = None


class _Cut(Record):
    id: str
    start: float
    duration: float
    channel: int | list[int] = 0
    supervisions: list[_Supervision] = Field(default_factory=list)
    recording: _Recording | None = None
    custom: dict[str, Any] | None = None


def read_lhotse(files: Mapping[str, Path], findings: Findings) -> list[Utterance]:
    if "cuts" in files and "supervisions" not in files:
        return [*_read_cuts(files["cuts"], findings)]
    path, utterances = files.get("recordings"), []
    recordings: dict[str, tuple[_Recording, str]] = {}
    for place, record in _records(path, findings):
        with findings.at(place):
            recording = _Recording.model_validate(record)
            if (first := recordings.setdefault(recording.id, (recording, place))[1]) != place:
                raise InputError(f"the id {recording.id} is already used at {first}")
            if "supervisions" not in files:
                assert path
                source, _ = _source(recording, recording.sources[0].channels, path, place)
                utterances.append(Utterance(recording.id, place, {}, source))
    for place, record in _records(files.get("supervisions"), findings):
        with findings.at(place):
            supervision = _Supervision.model_validate(record)
            utterances.append(own := _utterance(supervision, place))
            if path and supervision.recording_id in recordings:
                recording, at = recordings[supervision.recording_id]
                own.source, own.fields["audio_channel"] = _source(recording, supervision.channel, path, at)
            elif path and "nbest" not in own.fields:
                own.fields["nbest"] = []  # one fault is enough
                raise InputError(f"{path} has no recording {supervision.recording_id}")
    return utterances


def _records(path: Path | None, findings: Findings) -> Iterator[tuple[str, dict[str, Any]]]:
    with findings.at():
        if path and ".jsonl" not in path.name.lower():
            raise InputError(
                f"{path}: only JSON lines are read; convert it with `lhotse copy IN OUT.jsonl.gz`"
            )
        yield from read_records(path, findings) if path else ()


def _read_cuts(path: Path, findings: Findings) -> Iterator[Utterance]:
    for place, record in _records(path, findings):
        with findings.at(place):
            if (kind := record.get("type", "MonoCut")) not in ("MonoCut", "MultiCut", "Cut"):
                raise InputError(f"a {kind} has no single recording; give the cuts before mixing or padding")
            cut = _Cut.model_validate(record)
            name = cut.recording.id if cut.recording else cut.id
            whole = _Supervision(
                id=cut.id, recording_id=name, start=0, duration=cut.duration, channel=cut.channel
            )
            for supervision in cut.supervisions or [whole]:
                supervision.start += cut.start  # alignments count from the recording's start already
                if len(cut.supervisions) < 2:
                    supervision.custom = (cut.custom or {}) | (supervision.custom or {})
                own = _utterance(supervision, place)
                if cut.recording:
                    own.source, own.fields["audio_channel"] = _source(
                        cut.recording, supervision.channel, path, place
                    )
                yield own


def _utterance(supervision: _Supervision, place: str) -> Utterance:
    custom = supervision.custom or {}
    fields = {field: custom[name] for name, field in CUSTOM.items() if name in custom}
    fields |= {"reference": supervision.text, "speaker": supervision.speaker}
    if not isinstance(fields.get("dialog", ""), str | int | None):
        raise InputError("custom.dialog has to be a name or a number")
    own = Utterance(supervision.id, place, fields, start=supervision.start)
    own.end = supervision.start + supervision.duration
    if supervision.duration:  # a turn without audio or times has none
        own.recording = supervision.recording_id
    if custom.get("turn") is not None:
        own.position = read_number(str(custom["turn"]), "custom.turn")
    if (items := (supervision.alignment or {}).get("word")) is not None:
        own.words = [*map(_word, items)]
    return own


def _word(item: Any) -> Word:
    match item:
        case [text, start, duration, *_] | {"symbol": text, "start": start, "duration": duration}:
            first, seconds = (read_number(str(own), "a word's time") for own in (start, duration))
            return Word(str(text), first, first + seconds)
    raise InputError("an item of the word alignment needs a symbol, a start and a duration")


def _source(
    recording: _Recording, channel: int | Sequence[int], listing: Path, place: str
) -> tuple[Source, int | None]:
    """With the channel's number within that source. None is the mean of all."""
    if changes := {str(own.get("name")) for own in recording.transforms or ()} - {"Resample"}:
        raise InputError(f"{recording.id} has the transform {min(changes)}; give the recording before that")
    wanted = [channel] if isinstance(channel, int) else channel
    for own in recording.sources:
        if {*wanted} <= {*own.channels} and len(wanted) in (1, len(own.channels)):
            name = recording.id if len(recording.sources) == 1 else f"{recording.id}-{own.channels[0]}"
            within = own.channels.index(wanted[0]) if len(wanted) < len(own.channels) else None
            return Source(own.source, listing, place, name, own.type == "command"), within
    raise InputError(f"no source of the recording {recording.id} is, or holds, the channel {channel}")
