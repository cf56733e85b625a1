#!/usr/bin/env python3
"""Compare the default search with k2's on one corpus: WER, oracles, rescoring's WERR on test, and time.

Any other option goes to run.sh. The experiment is left with the default search.
"""

from pathlib import Path

from cost import measure

from voicefix.files import read_json
from voicefix.recipe.command import make_parser
from voicefix.recipe.sources import ROOT
from voicefix.report.markup import figure, table

SEARCHES = {
    "k2, trigram": ["--search", "k2", "--lm", "train"],
    "default, trigram": ["--search", "beam", "--lm", "train"],
    "default": ["--search", "beam", "--lm", "none"],
}
HEADERS = ["Search", "Data", "WER", "10-best oracle", "Lattice oracle", "`final` WER", "WERR", "Seconds"]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--corpus", default="an4", help="one with audio and references")
    parser.add_argument("--work-dir", type=Path, default=Path(), help="as for run.sh")
    args, options = parser.parse_known_args()
    recipe: list[str | Path] = [
        ROOT / "run.sh",
        "--corpus",
        args.corpus,
        "--work-dir",
        args.work_dir,
        *options,
    ]
    recipe += ["--pair-labels", "weak", "--skip-stages", "repair steer resolve"]
    measure([*recipe, *SEARCHES["default"], "--stop-stage", "1"])  # the recogniser is not timed
    rows = []
    for name, own in SEARCHES.items():
        seconds, _ = measure([*recipe, *own, "--stop-stage", "1"])
        measure([*recipe, *own])
        results = read_json(args.work_dir / "exp" / args.corpus / "results.json")
        scores = results["rescore"]["splits"]["test"]["slices"]["all"]["systems"]
        systems = ("first_pass", "oracle", "oracle_lattice", "final")
        wers = [figure(scores[system]["wer"], digits=2) if system in scores else "" for system in systems]
        werr = figure(scores["final"]["werr"], scores["final"]["werr_interval"])
        rows.append([name, results["kind"], *wers, werr, f"{seconds:.0f}"])
    print(table(rows[::-1], HEADERS, text_columns=2))


if __name__ == "__main__":
    main()
