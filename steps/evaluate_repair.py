#!/usr/bin/env python3
"""Rewrite dev, test and the control with each repair system, and score them all."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--seed", type=int, default=0, help="seed for the bootstrap")
step.input("pairs", needed=True, help="from make_repair_pairs.py")
step.input("embeddings", help="from train_embeddings.py")
step.input("pointers", help="from train_pointers.py")
step.input("examples", help="from make_repair_examples.py")
step.input("models", help="from train_repairers.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.repair.evaluate import evaluate
    from voicefix.repair.picture import draw_curves
    from voicefix.repair.systems import Folders

    folders = Folders(args.pairs, args.embeddings, args.pointers, args.examples, args.models)
    draw_curves(evaluate(folders, output, args.seed, args.nj), output / "curves.png")


if __name__ == "__main__":
    step.run(build)
