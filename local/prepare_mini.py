#!/usr/bin/env python3
"""Stage 0 for mini: simulated assistant dialogs, spoken by Piper and heard by the small recogniser."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import InputError
from voicefix.recipe.command import positive_int
from voicefix.recipe.prepare import preparation_step

CREDIT = "Synthetic speech from the Piper voices ljspeech, john and cori."
SPLIT_OF_DIALOG = ("train", "dev", "test", "train", "train")
VOICE_WEIGHTS = {"ljspeech": 9, "john": 9, "cori": 2}  # cori takes seven times as long to speak

step = preparation_step(__doc__)
step.option("--dialogs", type=positive_int, default=150, help="how many to simulate, over all splits")
step.input("--requests", default=Path(__file__).parent / "mini" / "requests.yaml", help="what users ask for")
step.names_own_files()


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.audio import AudioFolder
    from voicefix.corpus.manifests import CorpusInfo, write_corpus
    from voicefix.corpus.turn import SPLITS
    from voicefix.simulate.dialogs import Script, simulate_dialogs
    from voicefix.simulate.requests import RequestGrammar

    if args.corpus_dir:
        raise InputError("mini is simulated and reads no --corpus-dir; name your corpus with --corpus")
    audio = AudioFolder(output / "wav", published=args.output.resolve() / "wav")
    requests = {split: RequestGrammar(args.requests, split) for split in SPLITS}
    script = Script(requests, SPLIT_OF_DIALOG, VOICE_WEIGHTS)
    splits, pairs = simulate_dialogs(script, args.dialogs, audio, output / "posteriors", args.nj)
    write_corpus(output, CorpusInfo("simulated", CREDIT), splits, pairs)


if __name__ == "__main__":
    step.run(build)
