"""Users' own `pairs.jsonl`: one labelled pair of turns a line."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import NonNegativeFloat, ValidationError

from voicefix.corpus.pairs import Pair
from voicefix.corpus.turn import Turn
from voicefix.corpus.turn_line import Record, causes
from voicefix.errors import raise_faults
from voicefix.files import read_lines


class _Line(Record):
    first: str
    second: str
    label: Literal[0, 1, "0", "1"]
    fold: int | None = None
    stressed: list[tuple[NonNegativeFloat, NonNegativeFloat]] | None = None


def read_pair_logs(logs: Mapping[str, Path], splits: Mapping[str, Sequence[Turn]]) -> dict[str, list[Pair]]:
    pairs: dict[str, list[Pair]] = {split: [] for split in logs}
    places: dict[tuple[str, str], str] = {}
    faults, without_fold = [], []
    for split, path in logs.items():
        ids = {turn.id for turn in splits[split]}
        for number, text in read_lines(path):
            place = f"{path}:{number}"
            try:
                line = _Line.model_validate_json(text)
            except ValidationError as error:
                faults += [f"{place}: {cause}" for cause in causes(error)]
                continue
            key = (line.first, line.second)
            faults += [f"{place}: {split} has no turn {turn_id}" for turn_id in key if turn_id not in ids]
            if (first := places.setdefault(key, place)) != place:
                faults.append(f"{place}: this pair is already labelled at {first}")
            if line.fold is None:
                without_fold.append(place)
            pairs[split].append(Pair(*key, int(line.label), line.fold, line.stressed))
    if 0 < len(without_fold) < sum(map(len, pairs.values())):
        faults.append(f"{without_fold[0]}: this pair has no fold, and others have one")
    raise_faults(faults)
    return pairs
