"""Train the baselines and the paper's networks, side by side."""

import logging
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pydantic import Field

from voicefix.errors import NotApplicable
from voicefix.files import write_json
from voicefix.parallel import parallel_map
from voicefix.steer.balance import balanced_size
from voicefix.steer.baselines import train_bag
from voicefix.steer.pairs import STEERS, Pair, read_scored_sets, read_set
from voicefix.steer.paper_training import learn_subwords, train_network
from voicefix.steer.parses import Trees, given_trees, predicted_trees
from voicefix.steer.schedule import Schedule
from voicefix.steer.scores import write_scores
from voicefix.training.config import Config
from voicefix.training.loop import Run

log = logging.getLogger(__name__)

BOTH = ("first", "second")
BAGS = {"bag_of_words": BOTH, "bag_mined": BOTH, "first_turn": BOTH[:1], "second_turn": BOTH[1:]}
MINED_KINDS = (*STEERS, "new")


class NetworksConfig(Config):
    subwords: int = Field(ge=100)
    schedule: Schedule
    parser: Schedule


@dataclass(frozen=True)
class Order:
    folders: tuple[Path, Path | None]  # the pairs, and those that were spoken
    parses: str  # predicted, given or none
    seeds: int
    config: NetworksConfig
    run: Run
    output: Path


@dataclass(frozen=True)
class _Trainer:
    order: Order
    sets: dict[str, list[Pair]]
    trees: Trees | None
    subwords: bytes

    def __call__(self, job: tuple[str, int]) -> None:
        (system, trial), order, sets = job, self.order, self.sets
        if system == "bag_mined":
            sets = {
                name: [pair for pair in own if name != "train" or pair.kind in MINED_KINDS]
                for name, own in sets.items()
            }
        if system in BAGS:
            scores = train_bag(sets, BAGS[system])
        else:
            run = replace(order.run, seed=order.run.seed + trial)
            trees, folder = self.trees if system == "steer_plus" else None, order.output / f"{system}_{trial}"
            scores = train_network(sets, trees, self.subwords, order.config.schedule, run, folder)
        write_scores(order.output, system, trial, scores)


def train_systems(order: Order, jobs: int) -> None:
    sets = {"train": read_set(order.folders[0], "train"), **read_scored_sets(*order.folders)}
    if not balanced_size(sets["train"]):
        raise NotApplicable("train yields no steers, or nothing else")
    trees, parser_accuracy, no_trees = None, None, None
    try:
        if order.parses == "given":
            trees = given_trees(sets)
        elif order.parses == "predicted":
            trees, parser_accuracy = predicted_trees(
                order.folders[0], sets, order.config.parser, order.run, jobs
            )
    except NotApplicable as reason:
        log.info("STEER+ is skipped: %s", no_trees := str(reason))
    about = {"parses": order.parses, "parser_accuracy": parser_accuracy, "no_trees": no_trees}
    write_json(order.output / "about.json", about)

    subwords = learn_subwords(sets["train"], order.config.subwords)
    (order.output / "subwords.model").write_bytes(subwords)
    has_hard_negatives = any(pair.kind not in MINED_KINDS for pair in sets["train"])
    work = [
        (system, trial) for system in ["steer_plus"] * bool(trees) + ["steer"] for trial in range(order.seeds)
    ]
    work += [(system, 0) for system in BAGS if system != "bag_mined" or has_hard_negatives]
    list(parallel_map(partial(_Trainer, order, sets, trees, subwords), work, jobs, "steering systems"))
