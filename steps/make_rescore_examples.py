#!/usr/bin/env python3
"""Compute the features of every hypothesis, out of fold for train."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import NotApplicable
from voicefix.recipe.decoded import declare_decoded_corpus
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
declare_decoded_corpus(step)


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.detections import read_detected_turns
    from voicefix.corpus.manifests import read_turns
    from voicefix.corpus.pairs import read_pairs
    from voicefix.corpus.turn import SPLITS
    from voicefix.rescore.examples import make_examples

    if read_pairs(args.data / "test") and not read_turns(args.data / "train"):
        raise NotApplicable("the corpus has only labelled pairs, and no train split")
    splits = {split: read_detected_turns(args.data, args.decode, args.detections, split) for split in SPLITS}
    extra = read_detected_turns(*args.extra_train, split="train") if args.extra_train else []  # type: ignore[misc]
    make_examples(splits, extra, output, args.nj)


if __name__ == "__main__":
    step.run(build)
