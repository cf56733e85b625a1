#!/usr/bin/env python3
"""Blend the tuned steering network with the pretrained encoder that it started from, which gives `final`."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import InputError
from voicefix.recipe.step import Step

step = Step(__doc__)
step.option("--start", may_be_path=True, required=True, help="as given to train_steerer.py")
step.option("--pretrained-share", type=float, default=0.3, help="of each weight")
step.input("pairs", "dev.*", help="from make_steer_pairs.py")
step.input("tuned", needed=True, help="from train_steerer.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.steer.blend import blend
    from voicefix.steer.pairs import read_set

    if not 0 <= args.pretrained_share < 1:
        raise InputError("--pretrained-share takes a number from 0 to below 1")
    blend(args.tuned, args.start, args.pretrained_share, read_set(args.pairs, "dev"), output)


if __name__ == "__main__":
    step.run(build)
