#!/usr/bin/env python3
"""Stage 0 for DSTC2, with the N-best lists of its live recogniser."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.prepare import preparation_step

step = preparation_step(__doc__)


def build(args: Namespace, output: Path) -> None:
    import dstc2

    step.found_inputs([dstc2.prepare(args, output, lists="live")])


if __name__ == "__main__":
    step.run(build)
