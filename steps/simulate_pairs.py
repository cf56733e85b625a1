#!/usr/bin/env python3
"""Make labelled pairs from a corpus's own speech with WORLD, if that is where its labels come from."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import NotApplicable
from voicefix.recipe.command import positive_int
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--seed", type=int, default=0, help="seed for the simulation")
step.option(
    "--pair-labels", choices=["auto", "corpus", "simulated", "weak"], default="auto", help="their source"
)
step.option("--turns", type=positive_int, default=600, help="the most to start from, over all splits")
step.input("data", "*.jsonl*", help="a prepared corpus")
step.input("align", "*.jsonl.gz", needed=True, help="from align.py")
step.names_own_files()


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.audio import AudioFolder
    from voicefix.corpus.manifests import read_turns
    from voicefix.corpus.turn import SPLITS
    from voicefix.hyperarticulation.labels import label_source
    from voicefix.simulate.pairs import simulate_pairs

    if (source := label_source(args.pair_labels, args.data)) != "simulated":
        raise NotApplicable(f"{source} labels are used")
    splits = {split: read_turns(args.align / split) for split in SPLITS}
    audio = AudioFolder(output / "wav", published=args.output.resolve() / "wav")
    simulate_pairs(splits, args.turns, audio, output, args.seed, args.nj)


if __name__ == "__main__":
    step.run(build)
