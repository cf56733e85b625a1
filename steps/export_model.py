#!/usr/bin/env python3
"""Write the bundle that `voicefix resolve --model` reads."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.resolving import chosen_models, declare_models
from voicefix.recipe.step import Step

FRONT_END = ("posteriors", "decode", "align_posteriors", "prosody")

step = Step(__doc__)
declare_models(step)
step.input("--rescore", help="rescore_models/final")
step.input("--detectors", "final/*", required=True, help="from train_detectors.py")
step.input("--detections", "scores.json", required=True, help="from evaluate_detectors.py")
step.input(
    "--front-end",
    "*.arpa|*.jsonl|recogniser.json",
    required=True,
    nargs=len(FRONT_END),
    metavar=tuple(map(str.upper, FRONT_END)),
    help="from stages 1 to 3",
)
step.input("data", "*.json", help="a prepared corpus")
step.input("decision", needed=True, help="from train_resolver.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.asr.posteriors import PosteriorStore
    from voicefix.corpus.detections import are_usable
    from voicefix.files import read_json
    from voicefix.resolve.bundle import DECISION, DETECTOR, RESCORE
    from voicefix.resolve.export import export
    from voicefix.shipped import ENGLISH

    parts = {DECISION: args.decision, **chosen_models(step, args)}
    if args.rescore:
        parts[RESCORE] = args.rescore
    front_end = dict(zip(FRONT_END, args.front_end, strict=True))
    # A detector that learned from the corpus's own word times has no aligner to serve with.
    given_times = (front_end["prosody"] / "aligned_to").exists() and not PosteriorStore.find(
        front_end["align_posteriors"]
    )
    if are_usable(args.detections) and not given_times:
        untrained = read_json(args.detections / "scores.json")["untrained"]
        parts[DETECTOR] = ENGLISH / DETECTOR if untrained else args.detectors / "final"
    export(args.data, front_end, parts, output)


if __name__ == "__main__":
    step.run(build)
