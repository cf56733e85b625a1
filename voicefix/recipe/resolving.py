"""The inputs that the resolver's steps share."""

from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step
from voicefix.shipped import ENGLISH

TASKS = ("repair", "steer")


def declare_dialogs(step: Step) -> None:
    step.input("--rescored", "final/*/text", help="from evaluate_rescorers.py")
    step.input("--detections", "final/*/pairs.jsonl|scores.json", help="from stage 4")
    step.input("data", "*.json*", help="a prepared corpus")
    step.input("decode", "*/nbest.jsonl", help="from decode.py")


def declare_models(step: Step) -> None:
    for task in TASKS:
        step.input(f"--{task}", help=f"{task}_models/final, in place of the shipped model")


def chosen_models(step: Step, args: Namespace) -> dict[str, Path]:
    step.found_inputs(ENGLISH / task for task in TASKS if not getattr(args, task))
    return {task: getattr(args, task) or ENGLISH / task for task in TASKS}
