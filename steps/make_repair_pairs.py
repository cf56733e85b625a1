#!/usr/bin/env python3
"""Label the corpus's pairs, learn the recogniser's confusions, and generate further pairs from them."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.decoded import declare_decoded_corpus, declare_ranker_turns
from voicefix.recipe.step import Step

step = Step(__doc__)
step.option("--seed", type=int, default=0, help="seed for the generated pairs and the control")
step.input("--config", required=True, help="settings, as in egs/repair/conf/pairs.yaml")
declare_ranker_turns(step)
declare_decoded_corpus(step)


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.detections import read_detected_turns
    from voicefix.corpus.turn import SPLITS
    from voicefix.corpus.written import read_written
    from voicefix.repair.material import MaterialConfig, make_material

    config = MaterialConfig.read(args.config)
    splits = {split: read_detected_turns(args.data, args.decode, args.detections, split) for split in SPLITS}
    written = {split: [request.text for request in read_written(args.data / split)] for split in SPLITS}
    extra = []
    if args.extra_train:
        data, decode, detections = args.extra_train
        extra = read_detected_turns(data, decode, detections, "train")
        held_out = {turn.reference for split in ("dev", "test") for turn in splits[split]}
        written["train"] += [r.text for r in read_written(data / "train") if r.text not in held_out]
    make_material(splits, written, extra, config, output, args.seed, args.ranker_turns)


if __name__ == "__main__":
    step.run(build)
