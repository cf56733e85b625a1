#!/usr/bin/env python3
"""Draw the charts of report.html, and gather its changed turns and its sample of pairs."""

import shutil
from argparse import Namespace
from pathlib import Path

from voicefix.recipe.step import Step

TASKS = ("hyperarticulation", "repair", "steer", "rescore", "resolve")
MOST_CHANGES = 10000  # of each task

step = Step(__doc__)
for task in TASKS:
    step.input(f"--{task}", help=f"the folder {task} of an experiment")
step.input("data", "test/*.jsonl.gz", help="a prepared corpus")
step.input("decode", "test/nbest.jsonl", help="from decode.py")
step.input("prosody", "test/words.jsonl", help="from extract_prosody.py")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.first_pass import read_decoded_turns
    from voicefix.files import write_json
    from voicefix.report import changes, charts

    scored = {t: own for t in TASKS if (own := getattr(args, t)) and (own / "scores.json").exists()}
    drawings = {
        "rescore": charts.draw_rescoring,
        "hyperarticulation": charts.draw_detector,
        "steer": charts.draw_steering,
    }
    for task, draw in drawings.items():
        if task in scored and (figure := draw(scored[task])):
            figure.savefig(output / f"{task}.png", dpi=120)
    if "repair" in scored:
        shutil.copyfile(scored["repair"] / "curves.png", output / "repair.png")

    turns = read_decoded_turns(args.data, args.decode, "test")
    finders = {"rescore": changes.of_rescoring, "repair": changes.of_repair, "resolve": changes.of_resolver}
    found = [[*find(turns, scored[task])] for task, find in finders.items() if task in scored]
    listed = [change for own in found for change in own[:MOST_CHANGES]]
    pairs = []
    if "hyperarticulation" in scored and (args.prosody / "test" / "words.jsonl").exists():
        from voicefix.report.samples import write_samples

        pairs = [*write_samples(turns, scored["hyperarticulation"], args.prosody, output)]
    write_json(
        output / "contents.json",
        {"changes": listed, "unlisted": sum(map(len, found)) - len(listed), "pairs": pairs},
    )


if __name__ == "__main__":
    step.run(build)
