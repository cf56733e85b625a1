#!/usr/bin/env python3
"""Write each steering system's predictions, and score them all."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--seed", type=int, default=0, help="seed for the bootstrap")
step.input("--spoken", help="from speak_steer_pairs.py")
step.input("--held-out", "scores.json", help="this step's output for a run that left domains out")
step.input("pairs", needed=True, help="from make_steer_pairs.py")
step.input("networks", "scores/*|about.json", help="from train_steer_networks.py")
step.input("models", help="from train_steerer.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.steer.evaluate import Folders, evaluate

    folders = Folders(args.pairs, args.networks, args.models, args.spoken, args.held_out)
    evaluate(folders, output, args.seed, args.nj)


if __name__ == "__main__":
    step.run(build)
