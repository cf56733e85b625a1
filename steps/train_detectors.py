#!/usr/bin/env python3
"""Train one hyperarticulation detector for each row of the results, and choose the final one."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--seed", type=int, default=0, help="seed for training")
step.option("--detector", choices=["auto", "shipped"], default="auto", help="shipped trains none")
step.input("--config", required=True, help="settings, as in egs/hyperarticulation/conf/detector.yaml")
step.input("examples", needed=True, help="from make_pair_examples.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.hyperarticulation.detector import PRETRAINED
    from voicefix.hyperarticulation.fit import DetectorConfig
    from voicefix.hyperarticulation.train import train_detectors

    step.found_inputs([PRETRAINED])
    config = DetectorConfig.read(args.config)
    train_detectors(args.examples, output, config, args.seed, args.nj, args.detector == "shipped")


if __name__ == "__main__":
    step.run(build)
