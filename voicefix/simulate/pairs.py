"""Labelled pairs from any aligned speech: two plain takes and an effortful one of each turn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from voicefix.corpus.audio import LONGEST_TURN_SECONDS, AudioFolder, load_samples
from voicefix.corpus.folds import stable_order
from voicefix.corpus.manifests import CorpusInfo, write_corpus
from voicefix.corpus.pairs import Pair
from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.errors import NotApplicable
from voicefix.parallel import parallel_map
from voicefix.simulate.channel import Room
from voicefix.simulate.effort import Effort, retake
from voicefix.simulate.vocoder import Vocoder

SHARES = {"train": 4 / 6, "dev": 1 / 6, "test": 1 / 6}  # of the source turns
KINDS = ((False, True), (True, False), (True, True))  # (effort throughout, one word stressed), equally often
SNR_DB = (20.0, 45.0)
LONGEST_SOURCE_SECONDS = LONGEST_TURN_SECONDS / 4  # leaves room to stretch


def simulate_pairs(
    splits: Mapping[str, Sequence[Turn]], count: int, audio: AudioFolder, output: Path, seed: int, jobs: int
) -> None:
    """Each split draws on its own speech, so it keeps its own speakers."""
    sources = [
        (split, turn) for split, turns in splits.items() for turn in _choose(turns, SHARES[split] * count)
    ]
    if not any(split == "train" for split, _ in sources):
        raise NotApplicable(f"train has no aligned turn of up to {LONGEST_SOURCE_SECONDS:.0f} s")
    work = [(number, turn) for number, (_, turn) in enumerate(sources)]
    results = parallel_map(partial(partial, _simulate, audio, seed), work, jobs, "simulating")
    takes: dict[str, list[Turn]] = {split: [] for split in splits}
    pairs: dict[str, list[Pair]] = {split: [] for split in splits}
    for (split, _), (own_takes, own_pairs) in zip(sources, results, strict=True):
        takes[split] += own_takes
        pairs[split] += own_pairs
    write_corpus(output, CorpusInfo("simulated"), takes, pairs)


def _choose(turns: Sequence[Turn], most: float) -> list[Turn]:
    usable = {t.id: t for t in turns if t.words and t.audio and t.audio.duration <= LONGEST_SOURCE_SECONDS}
    return [usable[turn_id] for turn_id in stable_order(set(usable))[: max(1, round(most))]]


def _simulate(audio: AudioFolder, seed: int, job: tuple[int, Turn]) -> tuple[list[Turn], list[Pair]]:
    number, source = job
    assert source.audio and source.words
    random = np.random.default_rng([seed, *source.id.encode()])
    vocoder, room = Vocoder(load_samples(source.audio)), Room.draw(random, SNR_DB)
    overall, stresses = KINDS[random.integers(len(KINDS))]
    plain = Effort(source.words, source.phones)
    stressed = [int(random.integers(len(source.words)))] if stresses else []
    efforts = {
        "first": plain,
        "plain": plain,
        "effortful": replace(plain, overall=overall, stressed=stressed),
    }

    text = " ".join(word.text for word in source.words)
    takes, pairs = [], []
    for name, effort in efforts.items():
        samples, spans = retake(vocoder, effort, random)
        take_id = f"simulated{number:05d}-{name}"
        # The source's dialog stands in for a missing speaker, so that its takes stay in one fold.
        take = Turn(take_id, take_id, source.speaker or source.dialog, nbest=(Hypothesis(text),))
        takes.append(audio.save(replace(take, labels={"source": source.id}), room.record(samples, random))[0])
        if name != "first":
            pairs.append(Pair(takes[0].id, take_id, int(effort is not plain), stressed=spans))
    return takes, pairs
