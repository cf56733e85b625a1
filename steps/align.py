#!/usr/bin/env python3
"""Time each turn's words by forced alignment. Writes CTM, TextGrids and Lhotse manifests.

A turn that brings its own word times keeps them.
"""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.sharded()
step.option("--align-to", choices=["hypothesis", "reference"], default="hypothesis", help="the words to time")
step.input("data", "*.json*", help="a prepared corpus")
step.input("decode", "*/nbest.jsonl", help="from decode.py")
step.input("posteriors", help="from compute_posteriors.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.asr.align import align_corpus

    align_corpus(args.data, args.decode, args.posteriors, output, args.align_to, step.shards(args))


if __name__ == "__main__":
    step.run(build)
