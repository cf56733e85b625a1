#!/usr/bin/env python3
"""Rescore every split with a model's rescorer, in place of training one, and score dev and test."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.shares_output_with("evaluate_rescorers.py")
step.option("--seed", type=int, default=0, help="seed for the bootstrap")
step.input("--detections", help="from apply_detector.py")
step.input("model", "model.json", help="from export_model.py")
step.input("data", "*.jsonl.gz", help="a prepared corpus")
step.input("decode", "*/nbest.jsonl|*/lattices.*", help="from decode.py")
step.input("posteriors", help="the recogniser's, from compute_posteriors.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.turn import SPLITS
    from voicefix.rescore.lessons import read_turns_to_rescore
    from voicefix.resolve.apply import apply_rescorer

    splits = {
        split: read_turns_to_rescore(args.data, args.decode, args.detections, split) for split in SPLITS
    }
    apply_rescorer(args.model, splits, args.posteriors, output, args.seed, args.nj)


if __name__ == "__main__":
    step.run(build)
