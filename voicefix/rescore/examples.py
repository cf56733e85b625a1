"""Turn N-best lists into ranking examples. Training turns are described out of fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.extra import apart_from
from voicefix.corpus.folds import FOLDS, assign_folds
from voicefix.corpus.turn import Turn, previous_turns
from voicefix.parallel import parallel_map
from voicefix.rescore.features import GROUPS, FeatureGroup
from voicefix.rescore.systems import System, write_systems
from voicefix.scoring.wer import word_errors
from voicefix.training.lists import NO_REFERENCE, Examples

Query = tuple[Turn, Turn | None]  # a turn and the one before it
Columns = dict[tuple[str, str], NDArray[np.float32]]  # by system and feature
TURNS_WORTH_A_PROCESS = 1000


@dataclass(frozen=True)
class _Batch:
    """Queries, and the turns that their features may learn from."""

    split: str
    places: list[int]  # of the queries, in their split
    queries: list[Query]
    teachers: list[Turn]


def make_examples(
    splits: Mapping[str, Sequence[Turn]], extra: Sequence[Turn], output: Path, jobs: int
) -> None:
    """`extra` is another corpus's train split."""
    queries = {split: _queries(turns) for split, turns in splits.items()}
    queries["train"] += _queries(apart_from(extra, [*splits["dev"], *splits["test"]]))
    queries["train"] = [query for query in queries["train"] if query[0].reference is not None]
    has_dialogs = any(previous for _, previous in queries["train"])
    groups = [group for group in GROUPS if has_dialogs or not group.needs_previous_turn]

    batches = _batches(queries)
    jobs = min(jobs, 1 + sum(map(len, queries.values())) // TURNS_WORTH_A_PROCESS)
    described = list(parallel_map(partial(_Describer, groups), batches, jobs, "folds"))
    seen = dict.fromkeys(
        key
        for batch, table in zip(batches, described, strict=True)
        if batch.split == "train"
        for key in table
    )
    columns = [key for group in groups for key in seen if key[0] == group.system]
    for split, own in queries.items():
        parts = [
            (batch, table) for batch, table in zip(batches, described, strict=True) if batch.split == split
        ]
        _assemble([turn for turn, _ in own], parts, columns).write(output / split)
    write_systems(output, _systems(groups, columns))


def _queries(turns: Sequence[Turn]) -> list[Query]:
    return list(zip(turns, previous_turns(turns), strict=True))


def _batches(queries: Mapping[str, list[Query]]) -> list[_Batch]:
    train = [turn for turn, _ in queries["train"]]
    folds = assign_folds(train)
    plan = [(split, list(range(len(queries[split]))), train) for split in ("test", "dev")]
    for fold in range(FOLDS):
        places = [place for place, own in enumerate(folds) if own == fold]
        plan.append(("train", places, [turn for turn, own in zip(train, folds, strict=True) if own != fold]))
    return [
        _Batch(split, places, [queries[split][place] for place in places], teachers)
        for split, places, teachers in plan
        if places
    ]


class _Describer:
    def __init__(self, groups: Sequence[type[FeatureGroup]]) -> None:
        self._groups = groups

    def __call__(self, batch: _Batch) -> Columns:
        describers = [group(batch.teachers) for group in self._groups]
        rows = sum(len(turn.hypotheses) for turn, _ in batch.queries)
        columns: Columns = {}
        start = 0
        for turn, previous in batch.queries:
            own = slice(start, start := start + len(turn.hypotheses))
            turn, previous = turn.blind(), previous and previous.blind()
            for describe in describers:
                if previous is None and describe.needs_previous_turn:
                    continue
                for name, values in describe(turn, previous).items():
                    if (key := (describe.system, name)) not in columns:
                        columns[key] = np.full(rows, np.nan, np.float32)
                    columns[key][own] = values
        return columns


def _assemble(
    turns: Sequence[Turn], parts: Sequence[tuple[_Batch, Columns]], columns: list[tuple[str, str]]
) -> Examples:
    sizes = np.array([len(turn.hypotheses) for turn in turns], np.int64)
    errors = [
        NO_REFERENCE if turn.reference is None else word_errors(turn.reference, hypothesis.text)
        for turn in turns
        for hypothesis in turn.hypotheses
    ]
    features = np.full((len(errors), len(columns)), np.nan, np.float32)
    turn_of_row = np.repeat(np.arange(len(turns)), sizes)
    for batch, table in parts:
        rows = np.flatnonzero(np.isin(turn_of_row, batch.places))
        for index, key in enumerate(columns):
            features[rows, index] = table.get(key, np.nan)
    return Examples(features, np.array(errors, np.int64), sizes)


def _systems(groups: Sequence[type[FeatureGroup]], columns: list[tuple[str, str]]) -> list[System]:
    systems: list[System] = []
    names: list[str] = []
    for group in GROUPS:
        own = [f"{system}.{name}" for system, name in columns if system == group.system]
        names = names + own
        skipped = None if own else "no training turn has its features"
        if group not in groups:
            skipped = "train has no dialogs with references"
        systems.append(System(group.system, group.title, names, skipped))
    return systems
