"""Kaldi's tables: a key, then the rest of the line."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from voicefix.errors import InputError
from voicefix.files import read_lines
from voicefix.importing.findings import LONGEST_LINE, Findings


class Row(NamedTuple):
    value: str
    path: Path
    number: int

    @property
    def place(self) -> str:
        return f"{self.path}:{self.number}"


def read_table(path: Path | None, findings: Findings) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    with findings.at():
        for number, line in read_lines(path, LONGEST_LINE) if path else ():
            key, *rest = line.split(maxsplit=1)
            assert path
            if (first := rows.setdefault(key, Row("".join(rest), path, number))).number != number:
                findings.faults.append(
                    f"{path}:{number}: the id {key} is already used at line {first.number}"
                )
    return rows


def read_number(text: str, what: str) -> float:
    """Also as ESPnet prints one: `tensor(-3.2, device='cuda:0')`."""
    match = re.fullmatch(r"tensor\(\[?([^,\])]*).*\)", text)
    try:
        number = float(match[1] if match else text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{what} has to be a finite number, not {text[:40]!r}")
    return number
