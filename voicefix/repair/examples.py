"""Describe every pair for the ranker and the gate. A training pair is described out of fold."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from voicefix.corpus.folds import FOLDS
from voicefix.corpus.turn import Turn
from voicefix.files import read_lines, write_json
from voicefix.guess.evidence import EVIDENCE, Table
from voicefix.guess.guesser import Guesser, Vector, fit_weights
from voicefix.guess.knowledge import Knowledge, Sizes, learn_knowledge
from voicefix.guess.lists import score_scale
from voicefix.parallel import parallel_map
from voicefix.repair.features import FEATURES, Candidates, PairDescriber, Search
from voicefix.repair.material import fold_of_text
from voicefix.repair.pairs import SCORED_SETS, RepairPair, read_repair_pairs, read_teachers, within_limit
from voicefix.scoring.wer import word_errors
from voicefix.training.candidates import CandidateList, write_candidates
from voicefix.training.config import Config

TURNS_FOR_WEIGHTS = 1200  # of each fold; the guesser has two dozen weights
PAIRS_A_BATCH = 250
PAIRS_WORTH_A_PROCESS = 1000


class CandidatesConfig(Config):
    knowledge: Sizes
    search: Search


@dataclass(frozen=True)
class _Batch:
    knowledge: Path
    pairs: Sequence[tuple[Turn, Turn]]


def make_examples(material: Path, output: Path, config: CandidatesConfig, jobs: int) -> None:
    sets = {name: read_repair_pairs(material, name) for name in ("train", *SCORED_SETS)}
    jobs = min(jobs, 1 + sum(map(len, sets.values())) // PAIRS_WORTH_A_PROCESS)
    with TemporaryDirectory(dir=output) as scratch:
        folders = {fold: Path(scratch, f"without_{fold}") for fold in (None, *range(FOLDS))}
        learned = [*parallel_map(partial(_learner, material, config), [*folders.items()], jobs, "folds")]
        weights = fit_weights(*zip(*(turn for fold in learned for turn in fold), strict=True))
        plans = {name: _batches(pairs, folders) for name, pairs in sets.items()}
        batches = [batch for plan in plans.values() for _, batch in plan]
        results = parallel_map(partial(_describer, weights, config.search), batches, jobs, "batches of pairs")
        for name, plan in plans.items():
            found = (own for places, _ in plan for own in zip(places, next(results), strict=True))
            write_candidates(output / name, _in_order(sets[name], found), len(FEATURES), np.float16)
        results.close()
        shutil.move(folders[None], output / "knowledge")
    guesser = dict(zip(EVIDENCE, weights.tolist(), strict=True))
    write_json(output / "describer.json", {"guesser": guesser, "search": config.search.model_dump()})


def _learner(
    material: Path, config: CandidatesConfig
) -> Callable[[tuple[int | None, Path]], list[tuple[Table, list[int]]]]:
    teachers = list(read_teachers(material))
    written = [text for _, text in read_lines(material / "written.txt.gz")]

    def learn(job: tuple[int | None, Path]) -> list[tuple[Table, list[int]]]:
        """Learn without one fold, then give the evidence and the errors of that fold's turns."""
        fold, folder = job
        turns = [turn for turn, own in teachers if own != fold]
        texts = [
            *(t.reference or "" for t in turns),
            *(text for text in written if fold_of_text(text) != fold),
        ]
        learn_knowledge(turns, texts, score_scale(turns), config.knowledge, folder)
        held_out = [turn for turn, own in teachers if own == fold and within_limit(turn, turn)]
        guesser = Guesser(Knowledge(folder), config.search.edited_texts)
        guesses = ((turn, guesser(turn.blind())) for turn in held_out[:TURNS_FOR_WEIGHTS])
        return [(g.evidence, [word_errors(turn.reference or "", t) for t in g.texts]) for turn, g in guesses]

    return learn


def _batches(pairs: Sequence[RepairPair], folders: dict[int | None, Path]) -> list[tuple[list[int], _Batch]]:
    batches = []
    for fold, folder in folders.items():
        members = [place for place, pair in enumerate(pairs) if pair.fold == fold]
        for start in range(0, len(members), PAIRS_A_BATCH):
            places = members[start : start + PAIRS_A_BATCH]
            batches.append((places, _Batch(folder, [(pairs[p].first, pairs[p].second) for p in places])))
    return batches


def _describer(weights: Vector, search: Search) -> Callable[[_Batch], list[Candidates]]:
    load = lru_cache(1)(lambda folder: PairDescriber(Knowledge(folder), weights, search))
    return lambda batch: [load(batch.knowledge)(*turns) for turns in batch.pairs]


def _in_order(
    pairs: Sequence[RepairPair], found: Iterator[tuple[int, Candidates]]
) -> Iterator[CandidateList]:
    """`found` has each pair's place. Train's come fold by fold, so some have to wait."""
    waiting: dict[int, Candidates] = {}
    for place, pair in enumerate(pairs):
        while place not in waiting:
            waiting.update([next(found)])
        own = waiting.pop(place)
        yield CandidateList(own.texts, own.features, pair.first.reference)
