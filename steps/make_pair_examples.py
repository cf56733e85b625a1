#!/usr/bin/env python3
"""Label the pairs of turns where that is possible, and compute the detectors' features for all of them."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option(
    "--pair-labels", choices=["auto", "corpus", "simulated", "weak"], default="auto", help="their source"
)
step.input("--simulated", "*.jsonl*", nargs=3, metavar=("DATA", "DECODE", "PROSODY"), help="simulated pairs")
step.input("data", "*.json*", help="a prepared corpus")
step.input("decode", "*/nbest.jsonl", help="from decode.py")
step.input("posteriors", help="the aligner's, from compute_posteriors.py")
step.input("prosody", help="from extract_prosody.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.hyperarticulation.examples import Stages, make_examples

    corpus = Stages(args.data, args.decode, args.prosody, args.posteriors)
    make_examples(
        corpus, Stages(*args.simulated) if args.simulated else None, args.pair_labels, output, args.nj
    )


if __name__ == "__main__":
    step.run(build)
