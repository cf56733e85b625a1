"""Put Kaldi's and Lhotse's utterances into dialogs and into spoken order, whatever their files' order."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from voicefix.corpus.turn import Word
from voicefix.errors import InputError
from voicefix.importing.draft import CorpusLine, Draft, Source
from voicefix.importing.findings import Findings
from voicefix.importing.tables import Row, read_number


@dataclass(slots=True)
class Utterance:
    id: str
    place: str
    fields: dict[str, Any]  # of `turns.jsonl`
    source: Source | None = None
    recording: str | None = None  # which it is a segment of
    start: float = 0.0  # in the recording
    end: float | None = None
    position: float | None = None  # in its dialog
    words: Sequence[Word] | None = None


def in_dialogs(
    utterances: Sequence[Utterance],
    dialogs: Mapping[str, Row],
    prompts: Mapping[str, Row],
    findings: Findings,
) -> list[Draft]:
    """An utterance that is in no dialog stands alone. Dialogs go by speaker, and then by name."""
    members = defaultdict(list)
    for own in utterances:
        if row := dialogs.get(own.id):
            with findings.at(row.place):
                own.fields["dialog"], own.position = _read_dialog(row.value)
        if own.id in prompts:
            own.fields["prompt"] = prompts[own.id].value or None
        members[own.fields.get("dialog") or own.id].append(own)
    ordered = [(name, _spoken_order(own, findings)) for name, own in members.items()]
    ordered.sort(key=lambda dialog: (str(dialog[1][0].fields.get("speaker") or ""), str(dialog[0])))
    drafts = []
    for name, dialog in ordered:
        for own in dialog:
            with findings.at(own.place):
                sound = (
                    {"audio": own.source.text, "audio_start": own.start, "audio_end": own.end}
                    if own.source
                    else {}
                )
                line = CorpusLine.model_validate(own.fields | sound | {"id": own.id, "dialog": name})
                drafts.append(Draft(line, own.place, own.source, own.words))
    return drafts


def _read_dialog(value: str) -> tuple[str, float | None]:
    match value.split():
        case [name]:
            return name, None
        case [name, position]:
            return name, read_number(position, "the position")
    raise InputError("expected an utterance, its dialog, and perhaps its position in that")


def _spoken_order(dialog: list[Utterance], findings: Findings) -> list[Utterance]:
    # Times in one recording are times in the dialog. Those of a turn's own file say nothing of that.
    shared = len({own.recording for own in dialog} - {None}) == 1
    for own in dialog:
        if own.recording and shared and (len(dialog) > 1 or not own.source):
            own.fields = {"start": own.start, "end": own.end} | own.fields
    places: dict[float, str] = {}
    for own in dialog if any(own.position is not None for own in dialog) else ():
        if own.position is None:
            findings.faults.append(f"{own.place}: {own.id} has no position, and others of its dialog have")
        elif (other := places.setdefault(own.position, own.id)) != own.id:
            findings.faults.append(
                f"{own.place}: {own.id} and {other} have the same position in their dialog"
            )
    timed = all(isinstance(own.fields.get("start"), int | float) for own in dialog)
    return sorted(
        dialog, key=lambda own: (own.position or 0, own.fields["start"] if timed else 0, _natural(own.id))
    )


def _natural(name: str) -> tuple[list[Any], str]:
    """1_2 comes before 1_10."""
    parts = re.split("([0-9]{1,30})", name)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name
