"""Logs with a turn on each line, in spoken order: JSON lines, CSV or TSV."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import AliasChoices
from pydantic_core import from_json

from voicefix.errors import InputError
from voicefix.files import read_lines
from voicefix.importing.draft import CorpusLine, Draft, Source
from voicefix.importing.findings import LONGEST_LINE, Findings
from voicefix.importing.layout import SPLIT_NAMES
from voicefix.importing.sheets import read_sheet

FIELDS = {
    name
    for own, field in CorpusLine.model_fields.items()
    for name in (
        field.validation_alias.choices if isinstance(field.validation_alias, AliasChoices) else [own]
    )
}


def read_log(path: Path, findings: Findings) -> list[Draft]:
    drafts, unknown = [], set[str]()
    is_sheet = path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
    with findings.at():
        for place, record in (read_sheet if is_sheet else read_records)(path, findings):
            with findings.at(place):
                unknown |= record.keys() - FIELDS
                if isinstance(split := record.get("split"), str):
                    record["split"] = SPLIT_NAMES.get(split.lower(), split)
                line = CorpusLine.model_validate(record)
                drafts.append(Draft(line, place, Source(line.audio, path, place) if line.audio else None))
    if unknown:
        findings.notes.append(f"Fields of {path.name} that are not read: {', '.join(sorted(unknown)[:20])}")
    return drafts


def read_records(path: Path, findings: Findings) -> Iterator[tuple[str, dict[str, Any]]]:
    """JSON objects, one a line, each with its place."""
    for number, text in read_lines(path, LONGEST_LINE):
        record = None
        with findings.at(place := f"{path}:{number}"):
            record = _read_object(text)
        if record is not None:
            yield place, record


def _read_object(text: str) -> dict[str, Any]:
    try:
        record = from_json(text)
    except ValueError as error:
        raise InputError(f"Invalid JSON: {str(error).replace('line 1 ', '')}") from None
    if not isinstance(record, dict):
        raise InputError("each line has to be one JSON object, in braces")
    return record
