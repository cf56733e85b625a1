"""CSV and TSV, as spreadsheets and pandas save them."""

import ast
import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from voicefix.errors import InputError
from voicefix.files import all_lines
from voicefix.importing.findings import LONGEST_LINE, Findings

DELIMITERS = ",;\t|"
MOST_TITLE_LINES = 20
LISTS, NUMBERS = ("nbest", "hyps", "hypotheses", "other_nbest"), ("start", "end", "audio_start", "audio_end")


def read_sheet(path: Path, findings: Findings) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row's place, and its cells that are not blank."""
    csv.field_size_limit(LONGEST_LINE)
    lines = (f"{line}\n" for line in all_lines(path, LONGEST_LINE))
    if not "".join(top := [*islice(lines, MOST_TITLE_LINES)]).strip():
        return
    above, delimiter = _find_header(path, top)
    rows = csv.reader(chain(top[above:], lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    number, blank_references = above + 1, []
    try:
        header = _names(next(rows))
        if twice := [name for name, count in Counter(header).items() if name and count > 1]:
            raise InputError(f"{path}:{number}: there are two columns named {twice[0]}")
        number = above + rows.line_num + 1
        for cells in rows:
            place, number, record = f"{path}:{number}", above + rows.line_num + 1, None
            if any(cell.strip() for cell in cells) and _names(cells) != header:  # joined files repeat it
                with findings.at(place):
                    record = _record(header, cells, delimiter)
            if record is not None:
                blank_references += [place] * ("reference" in header and "reference" not in record)
                yield place, record
    except csv.Error as error:
        raise InputError(
            f'{path}:{number}: a quote is out of place ({error}); in a cell, write " as ""'
        ) from None
    what = "Blank reference cells, which are not scored (write [silence] where nothing was said)"
    findings.count(what, blank_references)


def _find_header(path: Path, lines: Sequence[str]) -> tuple[int, str]:
    """How many lines stand above it, and its delimiter."""
    for place, line in enumerate(lines):
        for delimiter in DELIMITERS:
            names = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            if "dialog" in names:
                return place, delimiter
    raise InputError(f"{path}:1: there is no header row with a column named dialog")


def _names(cells: Sequence[str]) -> list[str]:
    return ["_".join(cell.lower().split()) for cell in cells]


def _record(header: Sequence[str], cells: Sequence[str], delimiter: str) -> dict[str, Any]:
    named = len(header) - next(place for place, name in enumerate(reversed(header)) if name)
    if any(cell.strip() for cell in cells[named:]):
        raise InputError(f"the row has more cells than the header; quote a text that holds {delimiter!r}")
    pairs = zip_longest(header, map(str.strip, cells), fillvalue="")
    record: dict[str, Any] = {name: cell for name, cell in pairs if name and cell}
    for name in record.keys() & LISTS:
        record[name] = _read_list(name, record[name])
    for name in record.keys() & NUMBERS:
        if re.fullmatch(r"-?[1-9][0-9]{0,2},[0-9]{3}", record[name]) and delimiter != ";":
            raise InputError(
                f"{name}: the comma in {record[name]} may mark decimals or thousands; use a point"
            )
        if re.fullmatch(r"-?[0-9]+,[0-9]+", record[name]):
            record[name] = record[name].replace(",", ".")
    # A row with neither an id nor a reference is more likely a total or a footnote than a silent turn.
    is_blank = not record.keys() & {"text", "audio", *LISTS[:-1]}
    if is_blank and {"text", *LISTS[:-1]} & {*header} and record.keys() & {"id", "reference"}:
        record["text"] = ""  # nothing was recognised
    return record


def _read_list(name: str, cell: str) -> Any:
    # pandas writes a list as Python prints it.
    for read in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return read(cell)
    raise InputError(f'{name}: expected a JSON list, such as [{{"text": "call mom", "score": -0.2}}]')
