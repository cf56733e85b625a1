#!/usr/bin/env python3
"""Follow test's dialogs with a model, and score its relations and requests."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from voicefix.recipe.resolving import declare_dialogs
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--seed", type=int, default=0, help="seed for the unrelated pairs and the bootstrap")
step.option("--answer", choices=["test", "all"], default="test", help="the splits; only test is scored")
declare_dialogs(step)
step.input("model", needed=True, help="from export_model.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.manifests import read_turns
    from voicefix.corpus.turn_log import write_turn_log
    from voicefix.resolve.evaluate import answer, evaluate
    from voicefix.resolve.truth import read_dialogs

    read = partial(read_dialogs, args.data, args.decode, args.detections, args.rescored)
    for split in ("train", "dev") if args.answer == "all" else ():
        answer(read(split), args.model, output / split, args.nj)
    evaluate(read("test"), args.model, output, args.seed, args.nj)
    write_turn_log(output / "test" / "turns.jsonl", read_turns(args.data / "test"))


if __name__ == "__main__":
    step.run(build)
