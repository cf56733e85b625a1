#!/usr/bin/env python3
"""Print one task's results over several experiments, as the RESULTS.md files under egs/ hold them."""

from pathlib import Path

from voicefix.errors import InputError
from voicefix.files import read_json
from voicefix.recipe.command import make_parser, plain_errors
from voicefix.report.text import TASKS, task_page


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("exp", type=Path, nargs="+", help="experiment folders, after stage 8")
    args = parser.parse_args()
    with plain_errors():
        experiments = {exp: read_json(exp / "results.json") for exp in args.exp}
        for exp, results in experiments.items():
            if not results.get(args.task):
                raise InputError(f"{exp} has no results for {args.task}")
        print(task_page(args.task, experiments), end="")


if __name__ == "__main__":
    main()
