#!/usr/bin/env python3
"""Write each detector's predictions, and score them on the labelled pairs of dev and test."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.option("--seed", type=int, default=0, help="seed for the bootstrap")
step.input("examples", help="from make_pair_examples.py")
step.input("detectors", needed=True, help="from train_detectors.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.hyperarticulation.evaluate import evaluate

    evaluate(args.examples, args.detectors, output, args.seed)


if __name__ == "__main__":
    step.run(build)
