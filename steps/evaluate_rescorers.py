#!/usr/bin/env python3
"""Rescore dev and test with each ranker, choose the final system on dev, and score them all."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.option("--seed", type=int, default=0, help="seed for the bootstrap")
step.input("data", "*.jsonl.gz", help="a prepared corpus")
step.input("decode", "*/nbest.jsonl", help="from decode.py")
step.input("examples", help="from make_rescore_examples.py")
step.input("rankers", needed=True, help="from train_rescorers.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.rescore.evaluate import evaluate

    evaluate(args.data, args.decode, args.examples, args.rankers, output, args.seed)


if __name__ == "__main__":
    step.run(build)
