"""Train a ranker for each row of the results. Dev chooses their sizes, their margins, and `final`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import lightgbm
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from voicefix.parallel import parallel_map
from voicefix.rescore.ranker import Ranker, winners
from voicefix.rescore.rescorer import FINAL, write_rescorer
from voicefix.rescore.systems import MODELS, ROLES, System, Table, read_systems, write_systems
from voicefix.scoring.significance import p_value
from voicefix.training.lambdamart import RankerConfig, TrainingLists, tune_ranker
from voicefix.training.lists import Examples

CANDIDATES_WORTH_A_PROCESS = 4000  # in dev
MARGINS = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.5, 2.0, 3.0, 5.0)
# `final` is the best of many on dev, so some gain there is to be expected by chance.
HIGHEST_P = 0.1


class RescorerConfig(RankerConfig):
    most_broken: float = Field(ge=0, le=100)


def train_rescorers(examples: Path, output: Path, config: RescorerConfig, seed: int, jobs: int) -> None:
    dev, rows = Table(examples / "dev"), read_systems(examples)
    jobs = min(jobs, 1 + len(dev.whole.errors) // CANDIDATES_WORTH_A_PROCESS)
    # One thread for each ranker is faster than all threads for one. The largest go first.
    trainer = partial(_Trainer, examples, output, config, seed)
    outcomes = [*parallel_map(trainer, rows[::-1], jobs, "rankers")][::-1]
    write_systems(output, [system for system, _ in outcomes])
    errors = {system.name: own for system, own in outcomes if own is not None}
    trained = [system for system, _ in outcomes if not system.skipped]
    able = ([system for system in trained if system.role <= role] for role in range(len(ROLES)))
    chosen = [_choose(among, errors, dev, seed) for among in able]
    write_rescorer(output / FINAL, examples / MODELS, output, trained, chosen)


class _Trainer:
    def __init__(self, examples: Path, output: Path, config: RescorerConfig, seed: int) -> None:
        self._train, self._dev = Table(examples / "train"), Table(examples / "dev")
        self._output, self._config, self._seed = output, config, seed

    def __call__(self, system: System) -> tuple[System, NDArray[np.int64] | None]:
        """The system with its margin, and its errors on each turn of dev that has a reference."""
        if system.skipped:
            return system, None
        lists, dev = self._train.of(system), self._dev.of(system).with_references()
        lists = lists.select(lists.informative)
        if not len(lists.sizes):
            return replace(system, skipped="no training turn has candidates that differ in errors"), None
        if not len(dev.sizes):
            return replace(system, skipped="dev has no references to tune on"), None
        lean = partial(_lean, dev, self._config.most_broken)
        # Where dev departs from train, the best number of trees depends on the margin.
        trial = tune_ranker(
            TrainingLists(lists, system.columns), dev, self._config, self._seed, 1, lambda own: lean(own)[1]
        )
        ranker = Ranker(lightgbm.Booster(model_str=trial.model))
        ranker.write(self._output, system.name)
        margin, places = lean(ranker.scores(dev))
        return replace(system, margin=margin), dev.errors[dev.starts + places]


def _lean(dev: Examples, most_broken: float, scores: NDArray[np.floating]) -> tuple[float, NDArray[np.int64]]:
    """The margin with the fewest errors, among those that break few enough turns; and its winners."""
    correct = dev.errors[dev.starts] == 0
    margins = (*MARGINS, float(np.ptp(scores)) + 1)  # the last changes nothing
    trials = zip(margins, winners(dev, scores, margins), strict=True)
    safe = (
        trial for trial in trials if 100 * np.count_nonzero(trial[1][correct]) <= most_broken * correct.sum()
    )
    return min(safe, key=lambda trial: dev.errors_of(trial[1]))


def _choose(
    systems: Sequence[System], errors: Mapping[str, NDArray[np.int64]], dev: Table, seed: int
) -> System | None:
    """The fewest errors; on a tie, the simpler system. None stands for the first pass."""
    if not systems:
        return None
    best = min(systems, key=lambda system: errors[system.name].sum())
    first = dev.whole.errors[dev.whole.starts]
    gains, groups = first[first >= 0] - errors[best.name], dev.groups[first >= 0]
    return best if gains.sum() > 0 and p_value(gains, groups, seed) <= HIGHEST_P else None
