#!/usr/bin/env python3
"""Train the corrector on all of train, and once without each fold."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.decoded import declare_decoded_corpus
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.trains()
step.input("--config", required=True, help="settings, as in egs/rescore/conf/corrector.yaml")
declare_decoded_corpus(step)


def build(args: Namespace, output: Path) -> None:
    from voicefix.corrector.config import CorrectorConfig
    from voicefix.rescore.correctors import train_correctors
    from voicefix.rescore.lessons import read_lessons

    config = CorrectorConfig.read(args.config)
    lessons = read_lessons(args.data, args.decode, args.detections, args.extra_train)
    train_correctors(lessons, config, output, args.seed, args.device, args.nj, step.checkpoints)


if __name__ == "__main__":
    step.run(build)
