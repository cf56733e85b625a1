"""Stage 3: word features for every aligned turn, and deltas and functionals for pairs of turns."""

import logging
import math
import shutil
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from voicefix.corpus.audio import load_samples
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.pairs import read_pairs, with_consecutive
from voicefix.corpus.turn import SPLITS, Turn, Word
from voicefix.files import read_jsonl, write_jsonl
from voicefix.jobs.shards import Shards
from voicefix.prosody.features import Table, functionals, word_deltas
from voicefix.prosody.names import COLUMNS, FUNCTIONALS, WORD_FEATURES
from voicefix.prosody.pairing import pair_words

log = logging.getLogger(__name__)

Record = dict[str, Any]


def extract_corpus(data: Path, align: Path, output: Path, tracker: str, shards: Shards) -> None:
    shutil.copyfile(align / "aligned_to", output / "aligned_to")
    splits = {split: read_turns(align / split) for split in SPLITS}
    aligned = [turn for split in SPLITS for turn in splits[split] if turn.words]
    results = shards.map(partial(_Measurer, tracker), aligned, "measuring")
    features = {turn.id: table for turn, table in zip(aligned, results, strict=True)}
    _name_turns("no words", [turn.id for split in SPLITS for turn in splits[split] if turn.words == ()])
    _name_turns("no pitch", [turn_id for turn_id, table in features.items() if np.isnan(table[:, 0]).all()])

    pair_count = 0
    for split, turns in splits.items():
        by_id = {turn.id: turn for turn in turns}
        pairs = [
            _TurnPair(by_id[pair.first], by_id[pair.second], features)
            for pair in with_consecutive(read_pairs(data / split), turns)
            if pair.first in features and pair.second in features
        ]
        write_jsonl(output / split / "words.jsonl", _word_records(turns, features))
        write_jsonl(
            output / split / "deltas.jsonl", (record for pair in pairs for record in pair.delta_records())
        )
        write_jsonl(output / split / "functionals.jsonl", (pair.functional_record() for pair in pairs))
        pair_count += len(pairs)
    if not pair_count:
        log.info("no deltas: the corpus has no pairs of turns with audio")


def read_word_tables(folder: Path) -> Iterator[tuple[str, list[Word], Table]]:
    """For each measured turn of a split: its id, its words, and their features (words, COLUMNS)."""
    for turn_id, group in groupby(read_jsonl(folder / "words.jsonl"), lambda record: record["id"]):
        records = list(group)
        words = [Word(record["word"], record["start"], record["end"]) for record in records]
        yield turn_id, words, np.array([[record[name] for name in COLUMNS] for record in records], float)


class _Measurer:
    def __init__(self, tracker: str) -> None:
        self._tracker = tracker

    def __call__(self, turn: Turn) -> Table:
        from voicefix.prosody.measure import measure_words  # only workers pay for importing torch

        assert turn.audio and turn.words
        return measure_words(load_samples(turn.audio), turn.words, turn.phones, self._tracker)


class _TurnPair:
    def __init__(self, first: Turn, second: Turn, features: Mapping[str, Table]) -> None:
        self._ids = {"first": first.id, "second": second.id}
        self._first, self._second = first.words or (), second.words or ()
        self._pairs = pair_words(self._first, self._second)
        deltas = word_deltas(features[first.id], features[second.id], self._pairs)
        self._deltas = deltas[:, : len(WORD_FEATURES)]

    def delta_records(self) -> Iterator[Record]:
        for (i, j), row in zip(self._pairs, self._deltas, strict=True):
            words = {"first_word": self._first[i].text, "second_word": self._second[j].text}
            yield {**self._ids, "first_index": i, "second_index": j, **words, **_named(WORD_FEATURES, row)}

    def functional_record(self) -> Record:
        return {
            **self._ids,
            "paired_words": len(self._pairs),
            **_named(FUNCTIONALS, functionals(self._deltas)),
        }


def _word_records(turns: Sequence[Turn], features: Mapping[str, Table]) -> Iterator[Record]:
    for turn in turns:
        for index, word in enumerate(turn.words or ()):
            place = {"id": turn.id, "index": index, "word": word.text, "start": word.start, "end": word.end}
            yield place | _named(COLUMNS, features[turn.id][index])


def _named(names: Sequence[str], values: Table) -> Record:
    return {
        name: round(v, 4) if math.isfinite(v) else None
        for name, v in zip(names, values.tolist(), strict=True)
    }


def _name_turns(fault: str, ids: Sequence[str]) -> None:
    if ids:
        log.warning("turns with %s (%d): %s%s", fault, len(ids), " ".join(ids[:5]), " ..." * (len(ids) > 5))
        log.debug("all turns with %s: %s", fault, " ".join(ids))
