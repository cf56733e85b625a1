"""The inputs that the steps share which learn from a decoded corpus and stage 4's detections."""

from voicefix.recipe.command import positive_int
from voicefix.recipe.step import Step


def declare_ranker_turns(step: Step) -> None:
    step.option(
        "--ranker-turns",
        type=positive_int,
        default=30_000,
        help="the most training turns to make examples of",
    )


def declare_decoded_corpus(step: Step) -> None:
    step.input("--detections", "final/*/pairs.jsonl|scores.json", help="from evaluate_detectors.py")
    step.input(
        "--extra-train",
        "*.jsonl*",
        nargs=3,
        metavar=("DATA", "DECODE", "DETECTIONS"),
        help="another corpus to train on too",
    )
    step.input("data", "*.jsonl*", help="a prepared corpus")
    step.input("decode", "*/nbest.jsonl|*/lattices.*", help="from decode.py")
