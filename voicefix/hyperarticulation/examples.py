"""Describe every labelled pair of a corpus, and every pair of consecutive turns."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicefix.asr.posteriors import PosteriorStore
from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.pairs import Pair, read_pairs, with_consecutive
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.errors import InputError, NotApplicable
from voicefix.files import read_lines
from voicefix.hyperarticulation.features import NO_WORDS, PAIR_FEATURES, Comparison, Take, compare_takes
from voicefix.hyperarticulation.labels import is_selected, label_source, weak_label
from voicefix.hyperarticulation.tables import PairExamples, PairRecord
from voicefix.parallel import parallel_map
from voicefix.prosody.extract import read_word_tables

log = logging.getLogger(__name__)

PAIRS_WORTH_A_PROCESS = 1000


@dataclass(frozen=True)
class Stages:
    """A corpus's folders, as stages 0 to 3 write them."""

    data: Path
    decode: Path
    prosody: Path
    posteriors: Path | None = None  # the aligner's

    @property
    def has_audio(self) -> bool:
        return (self.prosody / "aligned_to").exists()

    @property
    def aligned_to(self) -> str | None:
        return next(read_lines(self.prosody / "aligned_to"))[1] if self.has_audio else None


@dataclass(frozen=True)
class _Job:
    split: str
    pair: Pair
    simulated: bool
    turns: tuple[Turn, Turn]
    takes: tuple[Take, Take]


def make_examples(corpus: Stages, simulated: Stages | None, choice: str, output: Path, jobs: int) -> None:
    source = label_source(choice, corpus.data)
    if source == "corpus" and not any(read_pairs(corpus.data / split) for split in SPLITS):
        raise InputError("--pair-labels corpus needs a pairs.jsonl, and the corpus has none")
    # Whatever the detector learns from, the corpus's own labels are what it is scored on.
    sources = {s: "corpus" if s != "train" and read_pairs(corpus.data / s) else source for s in SPLITS}
    work: list[_Job] = []
    for split, own_source in sources.items():
        work += _jobs(corpus, split, own_source, use_folds=source == "corpus")
        if own_source == "simulated" and simulated:
            work += (
                replace(job, simulated=True) for job in _jobs(simulated, split, "corpus", use_folds=False)
            )
    if not work:
        raise NotApplicable("the corpus has no pairs of turns")
    if not corpus.has_audio:
        if not any(all(take.words for take in job.takes) for job in work):
            raise NotApplicable("the corpus has neither audio nor turn times")
        log.info("the corpus has no audio, so the detector sees only how long each turn is")

    jobs = min(jobs, 1 + len(work) // PAIRS_WORTH_A_PROCESS)
    features, reversed_features = np.empty((2, len(work), len(PAIR_FEATURES)), np.float32)
    records, changes, stress = [], [], []
    described = parallel_map(partial(partial, _describe), work, jobs, "pairs")
    for row, (record, forward, backward) in enumerate(described):
        features[row], reversed_features[row] = forward.features, backward.features
        records.append(record)
        changes.append(forward.hidden_change)
        stress.append(forward.stress_features.astype(np.float32))
    about = {"has_audio": corpus.has_audio, "aligned_to": corpus.aligned_to, "labels": sources}
    tables = features, reversed_features, _stack(changes), np.concatenate(stress)
    PairExamples(about, records, *tables).write(output)


def _jobs(corpus: Stages, split: str, source: str, use_folds: bool) -> Iterator[_Job]:
    turns = {turn.id: turn for turn in read_decoded_turns(corpus.data, corpus.decode, split)}
    takes = read_takes(corpus, split, turns)
    labelled = read_pairs(corpus.data / split) if source == "corpus" else []
    for pair in with_consecutive(labelled, list(turns.values())):
        first, second = turns[pair.first], turns[pair.second]
        label = weak_label(first, second) if source == "weak" else pair.label
        pair = replace(pair, label=label, fold=pair.fold if use_folds else None)
        own_takes = (takes.get(first.id, NO_WORDS), takes.get(second.id, NO_WORDS))
        yield _Job(split, pair, False, (first.blind(), second.blind()), own_takes)


def read_takes(corpus: Stages, split: str, turns: Mapping[str, Turn]) -> dict[str, Take]:
    if not corpus.has_audio:
        return {turn_id: Take.without_audio(turn) for turn_id, turn in turns.items()}
    store = PosteriorStore.find(corpus.posteriors) if corpus.posteriors else None
    takes = {}
    for turn_id, words, table in read_word_tables(corpus.prosody / split):
        audio = turns[turn_id].audio if turns[turn_id].words is None else None  # which the aligner heard
        takes[turn_id] = Take(words, table, store.load(audio).summary if store and audio else None)
    return takes


def _stack(rows: Sequence[NDArray[np.float32] | None]) -> NDArray[np.float32]:
    missing = np.full(max((len(row) for row in rows if row is not None), default=0), np.nan, np.float32)
    return np.array([missing if row is None else row for row in rows])


def _describe(job: _Job) -> tuple[PairRecord, Comparison, Comparison]:
    pair, (first, second), speaker = job.pair, job.takes, job.turns[1].speaker or job.turns[1].dialog
    forward = compare_takes(first, second)
    backward = compare_takes(second, first) if pair.label else compare_takes(NO_WORDS, NO_WORDS)
    record = PairRecord(
        *(job.split, pair.first, pair.second, speaker, pair.label, pair.fold, job.simulated),
        selected=is_selected(*job.turns),
        words=[word.text for word in second.words],
        paired=[place for _, place in forward.pairs],
        stressed=None if pair.stressed is None else _places_within(second, pair.stressed),
    )
    return record, forward, backward


def _places_within(take: Take, spans: Sequence[Sequence[float]]) -> list[int]:
    middles = ((word.start + word.end) / 2 for word in take.words)
    return [place for place, middle in enumerate(middles) if any(a <= middle <= b for a, b in spans)]
