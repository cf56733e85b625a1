#!/usr/bin/env python3
"""Speak and recognise a sample of the test pairs that were made from written requests."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import NotApplicable
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--count", type=int, default=600, help="how many pairs")
step.input("pairs", "test.pairs.*", needed=True, help="from make_steer_pairs.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.steer.pairs import read_set

    written = [pair for pair in read_set(args.pairs, "test") if pair.domain]
    if not written or args.count < 1:
        raise NotApplicable("no pairs are to be spoken" if written else "the corpus has no written requests")

    from voicefix.steer.speak import speak_pairs

    speak_pairs(written, args.count, output, args.nj)


if __name__ == "__main__":
    step.run(build)
