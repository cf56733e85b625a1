#!/usr/bin/env python3
"""Check a list of names that rescoring may propose, and work out how each sounds."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

step = Step(__doc__)
step.input("data", "conventions.json", help="a prepared corpus")
step.input("names", help="a file with one name a line, such as contacts or a catalogue")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.conventions import Conventions
    from voicefix.rescore.names import read_names, write_names

    write_names(output, read_names(args.names, Conventions.read(args.data).normalise))


if __name__ == "__main__":
    step.run(build)
