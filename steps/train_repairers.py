#!/usr/bin/env python3
"""Train the ranker and the gate of the final repair system, and choose its threshold on dev."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--seed", type=int, default=0, help="seed for training")
step.input("--config", required=True, help="settings, as in egs/repair/conf/final.yaml")
step.input("pairs", "*.jsonl.gz", help="from make_repair_pairs.py")
step.input("examples", needed=True, help="from make_repair_examples.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.repair.train import RepairerConfig, train_repairers

    train_repairers(args.pairs, args.examples, output, RepairerConfig.read(args.config), args.seed, args.nj)


if __name__ == "__main__":
    step.run(build)
