#!/usr/bin/env python3
"""Compute the features of every hypothesis, out of fold for train."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.input(
    "--extra-train", "*.jsonl*", nargs=2, metavar=("DATA", "DECODE"), help="another corpus to train on too"
)
step.input("data", "*.jsonl.gz", help="a prepared corpus")
step.input("decode", "*/nbest.jsonl", help="from decode.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.first_pass import read_decoded_turns
    from voicefix.corpus.turn import SPLITS
    from voicefix.rescore.examples import make_examples

    splits = {split: read_decoded_turns(args.data, args.decode, split) for split in SPLITS}
    extra = read_decoded_turns(args.extra_train[0], args.extra_train[1], "train") if args.extra_train else []
    make_examples(splits, extra, output, args.nj)


if __name__ == "__main__":
    step.run(build)
