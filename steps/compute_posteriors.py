#!/usr/bin/env python3
"""Run a CTC model over a corpus's audio, and keep its posteriors for the search and the aligner."""

from argparse import Namespace
from pathlib import Path

from voicefix.asr.defaults import NO_MODEL, STRONG_MODEL
from voicefix.errors import InputError, NotApplicable
from voicefix.recipe.step import Step

NOT_ENGLISH = "the corpus is not in English; name a CTC model for its language with {}"

step = Step(__doc__)
step.sharded()
step.option(
    "--asr", may_be_path=True, default=STRONG_MODEL, help="a Hugging Face CTC model, by name or folder"
)
step.option("--precision", choices=["int8", "float32"], default="int8", help="int8 is faster on a CPU")
step.option(
    "--turns",
    choices=["unaligned", "undecoded"],
    default="unaligned",
    help="those that bring no word times, or no list",
)
step.uses_device("where the model runs")
step.setting(
    "--reuse", type=Path, action="append", default=[], help="posteriors to take, if of the same model"
)
step.input("data", "*/utt2digest", help="a prepared corpus")


def build(args: Namespace, output: Path) -> None:
    from voicefix.asr.posteriors import compute_posteriors
    from voicefix.corpus.manifests import read_turns
    from voicefix.corpus.turn import SPLITS

    turns = [turn for split in SPLITS for turn in read_turns(args.data / split) if turn.audio]
    if not turns:
        raise NotApplicable("the corpus has no audio")
    decoding = args.turns == "undecoded"
    if not (turns := [turn for turn in turns if (turn.nbest if decoding else turn.words) is None]):
        raise NotApplicable(f"the corpus brings its own {'lists' if decoding else 'word times'}")
    if args.asr == NO_MODEL and decoding:
        raise InputError(NOT_ENGLISH.format("--asr"))
    if args.asr == NO_MODEL:
        raise NotApplicable(NOT_ENGLISH.format("--aligner"))
    compute_posteriors(turns, output, args.asr, args.precision, args.device, step.shards(args), args.reuse)


if __name__ == "__main__":
    step.run(build)
