#!/usr/bin/env python3
"""Train the plain pointer network and the one with two-step attention."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.trains()
step.input("--config", required=True, help="settings, as in egs/repair/conf/pointers.yaml")
step.input("pairs", "pointers_*", help="from make_repair_pairs.py")
step.input("embeddings", "*.safetensors", needed=True, help="from train_embeddings.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.device import choose_device
    from voicefix.repair.pointer_training import PointerConfig, train_pointers
    from voicefix.training.loop import Run

    run = Run(args.seed, choose_device(args.device), step.checkpoints)
    train_pointers(args.pairs, args.embeddings, output, PointerConfig.read(args.config), run, args.nj)


if __name__ == "__main__":
    step.run(build)
