#!/usr/bin/env python3
"""Train steering's system `final`, and store it for serving."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.trains()
step.option("--start", may_be_path=True, default="shipped", help="shipped, a model's folder or an encoder")
step.input("--config", required=True, help="settings, as in egs/steer/conf/from_model.yaml")
step.input("--replies", required=True, help="short answers, as in egs/steer/conf/replies.yaml")
step.input("--requests", "*.yaml", required=True, help="a grammar, as in egs/steer/conf/requests")
step.input("data", "train/*.jsonl*", help="a prepared corpus")
step.input("decode", "train/nbest.jsonl", help="from decode.py")
step.input("pairs", "*train*|dev.*|about.json", needed=True, help="from make_steer_pairs.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.first_pass import read_decoded_turns
    from voicefix.device import choose_device
    from voicefix.steer.mixture import Material
    from voicefix.steer.steerer import SHIPPED
    from voicefix.steer.train_final import FinalConfig, train_final
    from voicefix.training.loop import Run

    if args.start == "shipped":
        step.found_inputs([SHIPPED])
    config = FinalConfig.read(args.config)
    run = Run(args.seed, choose_device(args.device), step.checkpoints)
    turns = read_decoded_turns(args.data, args.decode, "train")
    train_final(args.start, Material(args.pairs, turns, args.requests, args.replies), config, run, output)


if __name__ == "__main__":
    step.run(build)
