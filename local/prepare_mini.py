#!/usr/bin/env python3
"""Stage 0 for mini: simulated assistant dialogs, spoken by Piper and heard by the small recogniser."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import InputError
from voicefix.recipe.command import positive_int
from voicefix.recipe.prepare import preparation_step

CREDIT = "Synthetic speech from the Piper voices ljspeech, john and cori."

step = preparation_step(__doc__)
step.option("--dialogs", type=positive_int, default=150, help="how many to simulate, over all splits")
step.input("--requests", default=Path(__file__).parent / "mini" / "requests.yaml", help="what users ask for")
step.names_own_files()


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.audio import AudioFolder
    from voicefix.corpus.manifests import CorpusInfo, write_corpus
    from voicefix.simulate.dialogs import simulate_dialogs

    if args.corpus_dir:
        raise InputError("mini is simulated and reads no --corpus-dir; name your corpus with --corpus")
    audio = AudioFolder(output / "wav", published=args.output.resolve() / "wav")
    splits, pairs = simulate_dialogs(args.requests, args.dialogs, audio, output / "posteriors", args.nj)
    write_corpus(output, CorpusInfo("simulated", CREDIT), splits, pairs)


if __name__ == "__main__":
    step.run(build)
