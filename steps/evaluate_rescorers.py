#!/usr/bin/env python3
"""Rescore dev and test with each ranker, and score them all."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.shares_output_with("apply_rescorer.py")
step.input("--repairs", "final/*/rewrites.jsonl", help="from evaluate_repair.py, to look ahead")
step.option("--seed", type=int, default=0, help="seed for the bootstrap")
step.input("data", "*.jsonl.gz", help="a prepared corpus")
step.input("decode", "*/nbest.jsonl|*/lattices.*", help="from decode.py")
step.input("examples", help="from make_rescore_examples.py")
step.input("models", needed=True, help="from train_rescorers.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.rescore.evaluate import Folders, evaluate

    folders = Folders(args.data, args.decode, args.examples, args.models, args.repairs)
    evaluate(folders, output, args.seed, args.nj)


if __name__ == "__main__":
    step.run(build)
