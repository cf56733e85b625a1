#!/usr/bin/env python3
"""Give each follow-up its effort and stress with a model's detector, in place of training one."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.input("model", "model.json", help="from export_model.py")
step.input("data", "*.json*", help="a prepared corpus")
step.input("decode", "*/nbest.jsonl", help="from decode.py")
step.input("posteriors", help="the aligner's, from compute_posteriors.py")
step.input("prosody", help="from extract_prosody.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.hyperarticulation.examples import Stages
    from voicefix.resolve.apply import apply_detector

    apply_detector(args.model, Stages(args.data, args.decode, args.prosody, args.posteriors), output)


if __name__ == "__main__":
    step.run(build)
