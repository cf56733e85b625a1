#!/usr/bin/env python3
"""Mine steering pairs from the corpus's dialogs, and simulate them from its written requests."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.option("--held-out-domains", default="", help="domains to keep for test alone, with spaces between")
step.input("--config", required=True, help="settings, as in egs/steer/conf/pairs.yaml")
step.input("--replies", required=True, help="short answers, as in egs/steer/conf/replies.yaml")
step.input(
    "--extra-train", "*.jsonl*", nargs=2, metavar=("DATA", "DECODE"), help="another corpus to train on too"
)
step.input("data", "*.jsonl*", help="a prepared corpus")
step.input("decode", "*/nbest.jsonl", help="from decode.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.first_pass import read_decoded_turns
    from voicefix.corpus.turn import SPLITS
    from voicefix.corpus.written import read_written
    from voicefix.steer.examples import PairsConfig, Sources, make_sets

    config, extra = PairsConfig.read(args.config), args.extra_train
    sources = Sources(
        {split: read_decoded_turns(args.data, args.decode, split) for split in SPLITS},
        {split: read_written(args.data / split) for split in SPLITS},
        read_decoded_turns(extra[0], extra[1], "train") if extra else [],
        read_written(extra[0] / "train") if extra else [],
        args.replies,
    )
    make_sets(sources, config, args.held_out_domains.replace(",", " ").split(), output)


if __name__ == "__main__":
    step.run(build)
