#!/usr/bin/env python3
"""Train the bag-of-words baselines, STEER, and STEER+ with its parser."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.command import positive_int
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.trains()
step.option("--seeds", type=positive_int, default=1, help="how many times to train each network")
step.option("--parses", choices=["predicted", "given", "none"], default="predicted", help="what STEER+ reads")
step.input("--config", required=True, help="settings, as in egs/steer/conf/networks.yaml")
step.input("--spoken", "*.jsonl.gz", help="from speak_steer_pairs.py")
step.input("pairs", "*.jsonl.gz", needed=True, help="from make_steer_pairs.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.device import choose_device
    from voicefix.steer.train_systems import NetworksConfig, Order, train_systems
    from voicefix.training.loop import Run

    config, run = (
        NetworksConfig.read(args.config),
        Run(args.seed, choose_device(args.device), step.checkpoints),
    )
    train_systems(Order((args.pairs, args.spoken), args.parses, args.seeds, config, run, output), args.nj)


if __name__ == "__main__":
    step.run(build)
