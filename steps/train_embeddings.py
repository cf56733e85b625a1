#!/usr/bin/env python3
"""Train acoustic neighbour embeddings, and score them at finding the word that was said."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.trains()
step.input("--config", required=True, help="settings, as in egs/repair/conf/embeddings.yaml")
step.input("pairs", "confus*|teachers.*|written.*", needed=True, help="from make_repair_pairs.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.device import choose_device
    from voicefix.repair.embedding_training import EmbeddingConfig, train_embeddings
    from voicefix.training.loop import Run

    run = Run(args.seed, choose_device(args.device), step.checkpoints)
    train_embeddings(args.pairs, output, EmbeddingConfig.read(args.config), run)


if __name__ == "__main__":
    step.run(build)
