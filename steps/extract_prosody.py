#!/usr/bin/env python3
"""Measure each word, and the 187 functionals of the deltas between consecutive or paired turns."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.sharded()
step.option("--f0", choices=["praat", "world"], default="praat", help="the pitch tracker")
step.input("data", "*/pairs.jsonl", help="a prepared corpus")
step.input("align", "*.jsonl.gz|aligned_to", needed=True, help="from align.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.prosody.extract import extract_corpus

    extract_corpus(args.data, args.align, output, args.f0, step.shards(args))


if __name__ == "__main__":
    step.run(build)
