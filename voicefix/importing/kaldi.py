"""A Kaldi data directory."""

from collections.abc import Mapping
from pathlib import Path

from voicefix.errors import InputError
from voicefix.importing.dialogs import Utterance
from voicefix.importing.draft import Source
from voicefix.importing.findings import Findings
from voicefix.importing.tables import Row, read_number, read_table


def read_kaldi(files: Mapping[str, Path], findings: Findings) -> list[Utterance]:
    """Without `wav.scp` there is no audio, and `segments` only gives times."""
    sounds, segments, texts, speakers = (
        read_table(files.get(name), findings) for name in ("wav.scp", "segments", "text", "utt2spk")
    )
    sources = {name: _source(name, row) for name, row in sounds.items()}
    listing = files.get("segments") or files.get("wav.scp")
    rows = segments if "segments" in files else sounds
    if "wav.scp" not in files:
        rows = speakers | texts | rows
    for table in (texts, speakers):
        findings.faults += [
            f"{row.place}: {name} has no audio: {listing} lacks it"
            for name, row in table.items()
            if name not in rows
        ]

    utterances = []
    for name, row in rows.items():
        fields = {
            field: table[name].value
            for field, table in (("reference", texts), ("speaker", speakers))
            if name in table
        }
        utterances.append(own := Utterance(name, row.place, fields))
        with findings.at(row.place):
            if name in segments:
                own.recording, own.start, own.end = _read_segment(row.value)
            own.source = sources.get(own.recording or name)
            if "wav.scp" in files and not own.source:
                raise InputError(f"{files['wav.scp']} has no recording {own.recording}")
        if not own.source and "wav.scp" in files:
            own.fields["nbest"] = []  # its fault has been named
    return utterances


def _source(name: str, row: Row) -> Source:
    text, is_command = row.value.removesuffix("|").strip(), row.value.endswith("|")
    if not is_command and text[:1] in "\"'" and text.endswith(text[:1]):
        text = text[1:-1]
    return Source(text, row.path, row.place, name, is_command)


def _read_segment(value: str) -> tuple[str, float, float | None]:
    match value.split():
        case [recording, start, end]:
            last = read_number(end, "the end")
            return recording, read_number(start, "the start"), None if last == -1 else last
    raise InputError("expected an utterance, its recording, a start and an end")
