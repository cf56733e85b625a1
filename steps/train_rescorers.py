#!/usr/bin/env python3
"""Train one LambdaMART ranker for each row of the results, and write `final`, the best on dev."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--seed", type=int, default=0, help="seed for training")
step.input("--config", required=True, help="settings, as in egs/rescore/conf/lambdamart.yaml")
step.input("examples", needed=True, help="from make_rescore_examples.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.rescore.train import RescorerConfig, train_rescorers

    train_rescorers(args.examples, output, RescorerConfig.read(args.config), args.seed, args.nj)


if __name__ == "__main__":
    step.run(build)
