#!/usr/bin/env python3
"""Measure 17 features of each word, and 187 functionals of their deltas between consecutive turns."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--f0", choices=["praat", "world"], default="praat", help="the pitch tracker")
step.input("align", "*.jsonl.gz", help="from align.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.prosody.extract import extract_corpus

    extract_corpus(args.align, output, args.f0, args.nj)


if __name__ == "__main__":
    step.run(build)
