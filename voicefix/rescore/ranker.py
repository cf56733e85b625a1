"""LambdaMART, trained towards fewer word errors and tuned on dev."""

import logging
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from pydantic import PositiveInt

from voicefix.errors import InputError
from voicefix.files import replace_text
from voicefix.progress import track
from voicefix.rescore.tables import Examples, System, read_systems, write_systems
from voicefix.training.config import Config, reproducible_lightgbm

log = logging.getLogger(__name__)

HIGHEST_LABEL = 30
TREES_BETWEEN_CHECKS = 10


class RankerConfig(Config):
    most_trees: PositiveInt
    patience: PositiveInt
    lightgbm: dict[str, Any]
    sweep: tuple[dict[str, Any], ...] = ({},)


@dataclass(frozen=True)
class _Trial:
    dev_errors: int
    trees: int
    settings: dict[str, Any]
    model: str


def train_rankers(examples: Path, output: Path, config: RankerConfig, seed: int, threads: int) -> None:
    """Write `<system>.txt` for each system that the corpus can feed."""
    systems = read_systems(examples)
    train, dev = (
        _informative(Examples.read(examples / "train")),
        Examples.read(examples / "dev").with_references(),
    )
    if not len(train.sizes):
        systems = [
            replace(s, skipped="no training list has hypotheses that differ in errors") for s in systems
        ]
    elif not len(dev.sizes):
        systems = [replace(s, skipped="dev has no references to tune on") for s in systems]
    for system in systems:
        if system.skipped:
            log.info("%s is skipped: %s", system.name, system.skipped)

    best: dict[str, _Trial] = {}
    for system, settings in track(
        [*product([s for s in systems if not s.skipped], config.sweep or [{}])], "rankers"
    ):
        parameters = _parameters(seed, threads) | config.lightgbm | settings
        trial = replace(_fit(system, train, dev, parameters, config), settings=settings)
        log.debug(
            "%s with %s: %d dev errors at %d trees", system.name, settings, trial.dev_errors, trial.trees
        )
        if system.name not in best or trial.dev_errors < best[system.name].dev_errors:
            best[system.name] = trial
    for name, trial in best.items():
        replace_text(output / f"{name}.txt", trial.model)
    write_systems(output, systems)


def rank(rankers: Path, system: System, examples: Examples) -> np.ndarray:
    """The place, in each list, of the hypothesis that the system chooses."""
    if not len(examples.sizes):
        return examples.sizes
    booster = lightgbm.Booster(model_file=rankers / f"{system.name}.txt")
    return examples.choose(np.asarray(booster.predict(examples.features[:, : len(system.columns)])))


def _informative(train: Examples) -> Examples:
    """A list whose hypotheses are all equally wrong teaches no order."""
    spread = train.for_each_row(np.maximum, train.errors) - train.for_each_row(np.minimum, train.errors)
    return train.select(spread[train.starts] > 0)


def _parameters(seed: int, threads: int) -> dict[str, Any]:
    gains = list(range(HIGHEST_LABEL + 1))  # linear, since every word error costs the same
    return reproducible_lightgbm(seed, threads) | {"objective": "lambdarank", "label_gain": gains}


def _fit(
    system: System, train: Examples, dev: Examples, parameters: dict[str, Any], config: RankerConfig
) -> _Trial:
    """Grow trees until dev's word errors stop falling."""
    width = len(system.columns)
    fewest, most = (train.for_each_row(extreme, train.errors) for extreme in (np.minimum, np.maximum))
    labels = np.maximum(np.minimum(most - fewest, HIGHEST_LABEL) - (train.errors - fewest), 0)
    dataset = lightgbm.Dataset(
        train.features[:, :width], labels, group=train.sizes, feature_name=system.columns, params=parameters
    )
    try:
        booster = lightgbm.Booster(parameters, dataset)
    except lightgbm.basic.LightGBMError as error:
        raise InputError(f"LightGBM refuses the ranker's settings: {error}") from None
    dev_features, dev_scores = np.ascontiguousarray(dev.features[:, :width]), np.zeros(len(dev.errors))
    history = []  # (dev errors, trees)
    for grown in range(0, config.most_trees, TREES_BETWEEN_CHECKS):
        count = min(TREES_BETWEEN_CHECKS, config.most_trees - grown)
        before = booster.current_iteration()
        for _ in range(count):
            booster.update()
        if booster.current_iteration() > before:
            dev_scores += booster.predict(
                dev_features, start_iteration=before, num_threads=parameters["num_threads"]
            )
        history.append((dev.errors_of(dev.choose(dev_scores)), booster.current_iteration()))
        if grown + count - min(history)[1] >= config.patience:
            break
    dev_errors, trees = min(history)
    return _Trial(dev_errors, trees, {}, booster.model_to_string(num_iteration=trees))
