#!/usr/bin/env python3
"""Write RESULTS.md, results.json and report.html in EXP, and print the main table.

This only formats what earlier steps measured, so it runs every time.
"""

from pathlib import Path

from voicefix.files import replace_text, write_json
from voicefix.recipe.command import logging_to, make_parser, plain_errors
from voicefix.report.page import report_page
from voicefix.report.results import gather_results
from voicefix.report.text import experiment_page, terminal_summary


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--command", default="# the steps were run by hand", help="the command to record")
    parser.add_argument("--skipped", default="", help="tasks to leave out, with spaces between")
    parser.add_argument("--applied", default="", help="tasks that a given model does, without scores")
    parser.add_argument("data", type=Path, help="a prepared corpus")
    parser.add_argument("exp", type=Path, help="its experiment folder, after draw_report.py")
    args = parser.parse_args()
    left_out = dict.fromkeys(args.skipped.split(), "--skip-stages leaves it out")
    left_out |= dict.fromkeys(args.applied.split(), "with --model it is scored only as part of the resolver")
    with plain_errors(), logging_to(args.exp / "log" / "report.log"):
        results = gather_results(args.data, args.exp, args.command, left_out)
        write_json(args.exp / "results.json", results)
        replace_text(args.exp / "RESULTS.md", experiment_page(results))
        replace_text(args.exp / "report.html", report_page(results, args.exp / "report_parts"))
    print(terminal_summary(results))
    print(f"Full results: {args.exp / 'RESULTS.md'} and {args.exp / 'report.html'}")


if __name__ == "__main__":
    main()
