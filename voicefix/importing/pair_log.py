"""Users' own `pairs.jsonl`: one labelled pair of turns a line."""

from collections.abc import Mapping
from typing import Literal

from pydantic import NonNegativeFloat

from voicefix.corpus.pairs import Pair
from voicefix.corpus.turn_line import Record
from voicefix.errors import InputError
from voicefix.importing.findings import Findings
from voicefix.importing.layout import PAIRS, Layout
from voicefix.importing.logs import read_records


class _Line(Record):
    first: str
    second: str
    label: Literal[0, 1, "0", "1"]
    fold: int | None = None
    stressed: list[tuple[NonNegativeFloat, NonNegativeFloat]] | None = None


def read_pair_logs(layout: Layout, homes: Mapping[str, str | None], findings: Findings) -> list[Pair]:
    """`homes` has each turn's split, where that is given."""
    pairs, places = [], dict[tuple[str, str], str]()
    for path in (path for path in layout.beside if path.name == PAIRS):
        # A file in a split's own folder may name only that split's turns.
        split = next((own.split for own in layout.parts if own.folder == path.parent != layout.root), None)
        known = {turn_id for turn_id, home in homes.items() if split in (None, home)}
        with findings.at():
            for place, record in read_records(path, findings):
                with findings.at(place):
                    line = _Line.model_validate(record)
                    key = (line.first, line.second)
                    if unknown := [turn_id for turn_id in key if turn_id not in known]:
                        raise InputError(f"{split or 'the corpus'} has no turn {unknown[0]}")
                    if homes[line.first] != homes[line.second]:
                        raise InputError("the two turns are in different splits")
                    if (first := places.setdefault(key, place)) != place:
                        raise InputError(f"this pair is already labelled at {first}")
                    pairs.append(Pair(*key, int(line.label), line.fold, line.stressed))
    without_fold = [places[pair.first, pair.second] for pair in pairs if pair.fold is None]
    if 0 < len(without_fold) < len(pairs):
        findings.faults.append(f"{without_fold[0]}: this pair has no fold, and others have one")
    return pairs
