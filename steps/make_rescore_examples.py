#!/usr/bin/env python3
"""Propose candidates for every turn and compute their features, out of fold for train."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.decoded import declare_decoded_corpus, declare_ranker_turns
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.input("--correctors", help="from train_correctors.py")
step.input("--posteriors", help="the first pass's, from compute_posteriors.py")
step.input("--names", help="from read_names.py")
declare_ranker_turns(step)
declare_decoded_corpus(step)


def build(args: Namespace, output: Path) -> None:
    from voicefix.asr.posteriors import PosteriorStore
    from voicefix.rescore.examples import Aids, make_examples
    from voicefix.rescore.lessons import read_lessons, read_turns_to_rescore

    aids = Aids(args.correctors, args.posteriors and PosteriorStore.find(args.posteriors), args.names)
    folders = args.data, args.decode, args.detections
    lessons = read_lessons(*folders, args.extra_train)
    held_out = {split: read_turns_to_rescore(*folders, split) for split in ("dev", "test")}
    make_examples(lessons, held_out, aids, output, args.ranker_turns, args.nj)


if __name__ == "__main__":
    step.run(build)
