"""Train and apply one LambdaMART ranker for each row of the results."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from voicefix.files import replace_text
from voicefix.progress import track
from voicefix.rescore.systems import System, read_systems, write_systems
from voicefix.training.lambdamart import RankerConfig, TrainingLists, tune_ranker
from voicefix.training.lists import Examples
from voicefix.training.trees import predict, read_trees

log = logging.getLogger(__name__)


def train_rankers(examples: Path, output: Path, config: RankerConfig, seed: int, threads: int) -> None:
    """Write `<system>.txt` for each system that the corpus can feed."""
    systems = read_systems(examples)
    train, dev = Examples.read(examples / "train"), Examples.read(examples / "dev").with_references()
    train = train.select(train.informative)
    if not len(train.sizes):
        systems = [
            replace(s, skipped="no training list has hypotheses that differ in errors") for s in systems
        ]
    elif not len(dev.sizes):
        systems = [replace(s, skipped="dev has no references to tune on") for s in systems]
    for system in systems:
        if system.skipped:
            log.info("%s is skipped: %s", system.name, system.skipped)

    for system in track([system for system in systems if not system.skipped], "rankers"):
        log.debug("training %s", system.name)
        trial = tune_ranker(TrainingLists(train, system.columns), dev, config, seed, threads)
        replace_text(output / f"{system.name}.txt", trial.model)
    write_systems(output, systems)


def rank(rankers: Path, system: System, examples: Examples) -> np.ndarray:
    """The place, in each list, of the hypothesis that the system chooses."""
    if not len(examples.sizes):
        return examples.sizes
    booster = read_trees(rankers / f"{system.name}.txt")
    return examples.choose(predict(booster, examples.features[:, : len(system.columns)], system.columns))
