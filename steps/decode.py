#!/usr/bin/env python3
"""Search the posteriors for N-best lists. A turn that brings its own list keeps it."""

from argparse import Namespace
from pathlib import Path

from voicefix.asr.defaults import BEAM
from voicefix.recipe.command import finite_float, positive_int
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--nbest", type=positive_int, default=10, help="hypotheses to keep for each turn")
step.option(
    "--beam", type=positive_int, default=BEAM, help="texts kept at each frame; at least 3 times --nbest are"
)
step.option("--lm", may_be_path=True, default="none", help="language model: none, train or an ARPA file")
step.option("--lm-weight", type=finite_float, default=0.8, help="its weight against the acoustic score")
step.input("data", "*.json*", help="a prepared corpus")
step.input("posteriors", help="from compute_posteriors.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.asr.decode import SearchOptions, decode_corpus

    options = SearchOptions(args.nbest, args.beam, args.lm, args.lm_weight)
    decode_corpus(args.data, args.posteriors, output, options, args.nj)


if __name__ == "__main__":
    step.run(build)
