"""Give every turn its candidates and their features. Training turns are described out of fold."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from voicefix.asr.posteriors import PosteriorStore, has_posteriors, token_posteriors
from voicefix.corpus.folds import thin_out
from voicefix.corpus.query import Query, queries_of
from voicefix.corpus.turn import Turn
from voicefix.guess.knowledge import Sizes, learn_knowledge
from voicefix.parallel import parallel_map
from voicefix.rescore.groups import GROUPS, Described, Describer
from voicefix.rescore.lessons import OTHER_LISTS, WITHOUT, Lessons, folder_name
from voicefix.rescore.names import NAMES
from voicefix.rescore.sheet import CORRECTOR, KNOWLEDGE, FeatureGroup
from voicefix.rescore.systems import (
    MODELS,
    NEEDS,
    RESAMPLED,
    ROLES_OF_TURNS,
    SIZES,
    System,
    role_of,
    write_systems,
)
from voicefix.scoring.comparison import resampling_groups
from voicefix.training.candidates import CandidateList, write_candidates

TURNS_A_BATCH = 250
TURNS_WORTH_A_PROCESS = 500
LACKS = {
    "previous turn": "train has no dialogs with references",
    "corrector": "no corrector was trained",
    "audio": "train was not decoded from audio",
    "lattice": "only --search k2 makes lattices",
}
Groups = Sequence[type[FeatureGroup]]


@dataclass(frozen=True)
class Aids:
    """What a run may have beyond the lists."""

    correctors: Path | None = None
    posteriors: PosteriorStore | None = None
    names: Path | None = None


def make_examples(
    lessons: Lessons,
    held_out: Mapping[str, Sequence[Turn]],
    aids: Aids,
    output: Path,
    most_turns: int,
    jobs: int,
) -> None:
    train = thin_out(
        [item for item in lessons.items if item.origin != OTHER_LISTS], most_turns, "training turns"
    )
    train.sort(key=lambda item: item.fold)
    splits: dict[str, list[tuple[int | None, Query]]] = {"train": [(item.fold, item.query) for item in train]}
    splits |= {name: [(None, query) for query in queries_of(turns)] for name, turns in held_out.items()}
    has = {
        None: True,
        "previous turn": any(item.query.previous for item in train),
        "corrector": aids.correctors and (aids.correctors / folder_name(None)).is_dir(),
        "audio": any(has_posteriors(item.query.turn, aids.posteriors) for item in train),
        "lattice": any(item.query.turn.lattice for item in train),
    }
    groups = [group for group in GROUPS if has[group.needs]]
    jobs = min(jobs, 1 + sum(map(len, splits.values())) // TURNS_WORTH_A_PROCESS)
    with TemporaryDirectory(dir=output) as scratch:
        learn = partial(_learn, lessons, groups, aids, Path(scratch))
        list(parallel_map(partial(partial, learn), WITHOUT, jobs, "folds"))
        batches = [batch for own in splits.values() for batch in _batches(own)]
        worker = partial(_describer, Path(scratch), groups, aids.posteriors)
        results = (
            turn for batch in parallel_map(worker, batches, jobs, "batches of turns") for turn in batch
        )
        columns: list[str] = []
        for name, own in splits.items():
            described: Iterable[Described] = islice(results, len(own))
            if name == "train":  # its turns decide the columns
                described = [*described]
                columns = _columns(described, groups)
            turns = [query.turn for _, query in own]
            _write(output / name, turns, described, columns, len(groups))
            roles = [role_of(turn, has_posteriors(turn, aids.posteriors)) for turn in turns]
            np.save(output / name / ROLES_OF_TURNS, np.array(roles, np.int64))
        results.close()
        shutil.move(Path(scratch, folder_name(None)), output / MODELS)
    write_systems(output, _systems(groups, columns))


def _learn(lessons: Lessons, groups: Groups, aids: Aids, scratch: Path, fold: int | None) -> None:
    own, folder = lessons.without(fold), scratch / folder_name(fold)
    learn_knowledge(own.heard, [*own.references, *own.written], own.scale, Sizes(), folder / KNOWLEDGE)
    for group in groups:
        group.learn(own, folder)
    if aids.names:
        shutil.copy(aids.names / NAMES, folder)
    if aids.correctors and (trained := aids.correctors / folder.name).is_dir():
        shutil.copytree(trained, folder / CORRECTOR)
    if aids.posteriors:
        aids.posteriors.info.write(folder)


def _batches(queries: Sequence[tuple[int | None, Query]]) -> list[tuple[int | None, list[Query]]]:
    batches: list[tuple[int | None, list[Query]]] = []
    for fold, query in queries:
        if not batches or batches[-1][0] != fold or len(batches[-1][1]) == TURNS_A_BATCH:
            batches.append((fold, []))
        batches[-1][1].append(query)
    return batches


def _describer(
    scratch: Path, groups: Groups, store: PosteriorStore | None
) -> Callable[[tuple[int | None, list[Query]]], list[Described]]:
    load = lru_cache(1)(lambda fold: Describer(scratch / folder_name(fold), groups))

    def describe(fold: int | None, query: Query) -> Described:
        return load(fold)(query, token_posteriors(query.turn, store))

    def describe_batch(batch: tuple[int | None, list[Query]]) -> list[Described]:
        with threadpool_limits(1):  # the matrices are small, and threads would change the last digits
            return [describe(batch[0], query) for query in batch[1]]

    return describe_batch


def _columns(described: Sequence[Described], groups: Groups) -> list[str]:
    seen = dict.fromkeys(name for layout in dict.fromkeys(d.columns for d in described) for name in layout)
    return [name for group in groups for name in seen if name.startswith(f"{group.system}.")]


def _write(
    folder: Path, turns: Sequence[Turn], described: Iterable[Described], columns: list[str], groups: int
) -> None:
    places = {name: place for place, name in enumerate(columns)}
    sizes = np.empty((len(turns), groups), np.int64)

    def lists() -> Iterator[CandidateList]:
        for row, turn, own in zip(sizes, turns, described, strict=True):
            row[:] = own.sizes
            yield CandidateList(own.texts, own.select(places), turn.reference)

    write_candidates(folder, lists(), len(columns), np.float32)
    np.save(folder / SIZES, sizes)
    np.save(folder / RESAMPLED, resampling_groups(turns)[1])


def _systems(groups: Groups, columns: list[str]) -> list[System]:
    systems: list[System] = []
    names: list[str] = []
    for group in GROUPS:
        own = [column for column in columns if column.startswith(f"{group.system}.")]
        names = names + own
        if group not in groups or not own:
            reason = "no training turn has its features" if group in groups else LACKS[group.needs or ""]
            systems.append(System(group.system, group.title, [], skipped=reason))
        else:
            needs = {other.needs for other in groups[: groups.index(group) + 1]}
            role = max(place for place, need in enumerate(NEEDS) if need in needs)
            systems.append(System(group.system, group.title, names, groups.index(group), role))
    return systems
