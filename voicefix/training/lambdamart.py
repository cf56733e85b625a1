"""LambdaMART, trained towards fewer word errors and tuned on dev."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from voicefix.errors import InputError
from voicefix.training.config import Config, reproducible_lightgbm
from voicefix.training.lists import Examples

log = logging.getLogger(__name__)

HIGHEST_LABEL = 30
TREES_BETWEEN_CHECKS = 10
Choose = Callable[[NDArray[np.floating]], NDArray[np.int64]]  # from dev's scores, the winner of each list


class RankerConfig(Config):
    most_trees: PositiveInt
    patience: PositiveInt
    lightgbm: dict[str, Any]
    sweep: tuple[dict[str, Any], ...] = ({},)


@dataclass(frozen=True)
class TrainingLists:
    examples: Examples
    columns: Sequence[str]  # the names of the table's first columns, which are the ones used
    weights: NDArray[np.floating] | None = None  # for each list


@dataclass(frozen=True)
class Trial:
    dev_errors: int
    trees: int
    parameters: dict[str, Any]
    model: str


def tune_ranker(
    train: TrainingLists,
    dev: Examples,
    config: RankerConfig,
    seed: int,
    threads: int,
    choose: Choose | None = None,
) -> Trial:
    """The best on dev of the sweep's settings. By default, the highest score wins a list."""
    gains = list(range(HIGHEST_LABEL + 1))  # linear, since every word error costs the same
    fixed = reproducible_lightgbm(seed, threads) | {"objective": "lambdarank", "label_gain": gains}
    trials = []
    for settings in config.sweep or [{}]:
        trials.append(
            trial := _fit(train, dev, choose or dev.choose, fixed | config.lightgbm | settings, config)
        )
        log.debug("with %s: %d dev errors at %d trees", settings, trial.dev_errors, trial.trees)
    return min(trials, key=lambda trial: trial.dev_errors)


def refit_ranker(train: TrainingLists, like: Trial) -> lightgbm.Booster:
    """The same settings and number of trees, on other lists."""
    booster = _start(train, like.parameters)
    for _ in range(like.trees):
        booster.update()
    return booster


def _start(lists: TrainingLists, parameters: dict[str, Any]) -> lightgbm.Booster:
    train = lists.examples
    fewest, most = (train.for_each_row(extreme, train.errors) for extreme in (np.minimum, np.maximum))
    dataset = lightgbm.Dataset(
        train.features[:, : len(lists.columns)],
        np.maximum(np.minimum(most - fewest, HIGHEST_LABEL) - (train.errors - fewest), 0),
        weight=None if lists.weights is None else np.repeat(lists.weights, train.sizes),
        group=train.sizes,
        feature_name=[*lists.columns],
        params=parameters,
    )
    try:
        return lightgbm.Booster(parameters, dataset)
    except lightgbm.basic.LightGBMError as error:
        raise InputError(f"LightGBM refuses the ranker's settings: {error}") from None


def _fit(
    train: TrainingLists, dev: Examples, choose: Choose, parameters: dict[str, Any], config: RankerConfig
) -> Trial:
    """Grow trees until dev's word errors stop falling."""
    booster, width = _start(train, parameters), len(train.columns)
    dev_features, dev_scores = (
        np.ascontiguousarray(dev.features[:, :width], np.float32),
        np.zeros(len(dev.errors)),
    )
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
        history.append((dev.errors_of(choose(dev_scores)), booster.current_iteration()))
        if grown + count - min(history)[1] >= config.patience:
            break
    dev_errors, trees = min(history)
    return Trial(dev_errors, trees, parameters, booster.model_to_string(num_iteration=trees))
