#!/usr/bin/env python3
"""Propose rewrites for every pair and compute their features, out of fold for train."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.input("--config", required=True, help="settings, as in egs/repair/conf/candidates.yaml")
step.input("pairs", needed=True, help="from make_repair_pairs.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.repair.examples import CandidatesConfig, make_examples

    make_examples(args.pairs, output, CandidatesConfig.read(args.config), args.nj)


if __name__ == "__main__":
    step.run(build)
