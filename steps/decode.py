#!/usr/bin/env python3
"""Search the posteriors for N-best lists. A turn that brings its own list keeps it."""

from argparse import Namespace
from pathlib import Path

from voicefix.asr.defaults import BEAM
from voicefix.recipe.command import finite_float, positive_int
from voicefix.recipe.step import Step

step = Step(__doc__)
step.sharded()
step.option("--search", choices=["beam", "k2"], default="beam", help="k2 decodes to lattices, with --lm")
step.option("--nbest", type=positive_int, default=10, help="hypotheses to keep for each turn")
step.option(
    "--beam", type=positive_int, default=BEAM, help="texts kept at each frame; at least 3 times --nbest are"
)
step.option("--lm", may_be_path=True, default="none", help="language model: none, train or an ARPA file")
step.option("--lm-weight", type=finite_float, default=0.8, help="its weight against the acoustic score")
step.option(
    "--lattice-beam", type=positive_int, default=12, help="nats below the best path that k2's lattices keep"
)
step.setting("--k2-python", help="the Python of an environment that has k2")
step.input("data", "*.json*", help="a prepared corpus")
step.input("posteriors", help="from compute_posteriors.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.asr.decode import SearchOptions, decode_corpus

    options = SearchOptions(
        args.search, args.nbest, args.beam, args.lm, args.lm_weight, args.lattice_beam, args.k2_python
    )
    decode_corpus(args.data, args.posteriors, output, options, step.shards(args))


if __name__ == "__main__":
    step.run(build)
