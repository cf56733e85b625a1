#!/usr/bin/env python3
"""Write a system's texts as Kaldi `text`, `trn`, CTM and Lhotse manifests."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.input("data", "*.jsonl.gz", help="a prepared corpus")
step.input("align", "*.jsonl.gz", help="from align.py")
step.input("system", "*/text", help="holds <split>/text, as exp/<corpus>/rescore/final or decode does")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.kaldi import read_text
    from voicefix.corpus.manifests import read_turns
    from voicefix.corpus.turn import SPLITS
    from voicefix.errors import InputError
    from voicefix.exporting.results import export_results

    if not (splits := [split for split in SPLITS if (args.system / split / "text").is_file()]):
        raise InputError(f"{args.system} holds no test/text")
    for split in splits:
        turns = read_turns((args.align if (args.align / split).is_dir() else args.data) / split)
        texts = read_text(args.system / split / "text")
        export_results(turns, {turn.id: texts.get(turn.id, "") for turn in turns}, output / split)


if __name__ == "__main__":
    step.run(build)
