"""Results as Markdown and as a table for the terminal."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tabulate import tabulate

Results = dict[str, Any]
SLICE_TITLES = {
    "with_previous": "With a previous turn",
    "without_previous": "Without",
    "unseen_speakers": "Speakers not in train",
}


def terminal_summary(results: Results) -> str:
    heading = f"{results['corpus']} ({results['kind']} data). First pass: {results['first_pass']}"
    return "\n".join(["", heading, "", _main_table(results, "simple"), "", *_notes(results)])


def markdown(results: Results) -> str:
    splits = results["rescore"]["splits"]
    sizes = "; ".join(
        f"{split}: {scores['slices']['all']['turns']:,} turns, {scores['slices']['all']['words']:,} words"
        for split, scores in splits.items()
    )
    packages = ", ".join(f"{name} {version}" for name, version in results["packages"].items())
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", results["command"]))])
    blocks = [
        f"# {_plain(results['corpus'])}",
        f"**{results['kind'].capitalize()} data** ({sizes}). {results['credit']}".strip(),
        f"First pass: {_plain(results['first_pass'])}.",
        _main_table(results, "pipe"),
        "WER and WERR are percentages. WERR is relative to the first pass; in brackets is its 95% paired bootstrap"
        f" interval over {splits['test']['resampled']}. The rankers and `final` are tuned on dev, so only test is"
        " unbiased.",
        *(block for split in splits for block in _slice_table(results, split)),
        "\n".join(f"- {note}" for note in _notes(results)),
        f"{fence}sh\n{results['command']}\n{fence}",
        f"Commit {results['commit']}. Packages: {packages}.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _main_table(results: Results, style: str) -> str:
    splits = results["rescore"]["splits"]
    headers = ["System", "", "Data", *(f"{split} {figure}" for split in splits for figure in ("WER", "WERR"))]
    rows = [
        [system, title, results["kind"], *_cells([scores["slices"]["all"] for scores in splits.values()], system)]
        for system, title in results["rescore"]["systems"].items()
    ]
    return _table(rows, headers, style, text_columns=3)


def _slice_table(results: Results, split: str) -> Iterator[str]:
    slices = results["rescore"]["splits"][split]["slices"]
    # A slice that is empty, or is the whole split, adds nothing.
    shown = {name: slices[name] for name in SLICE_TITLES if 0 < slices[name]["turns"] < slices["all"]["turns"]}
    if shown:
        headers = ["System", "Data"]
        for name, scores in shown.items():
            headers += [f"{SLICE_TITLES[name]} ({scores['turns']:,} turns): WER", "WERR"]
        rows = [[name, results["kind"], *_cells([*shown.values()], name)] for name in results["rescore"]["systems"]]
        yield f"## Slices of {split}"
        yield _table(rows, headers, "pipe", text_columns=2)


def _table(rows: list[list[str]], headers: list[str], style: str, text_columns: int) -> str:
    alignment = ["left"] * text_columns + ["right"] * (len(headers) - text_columns)
    return tabulate(rows, headers, style, disable_numparse=True, colalign=alignment)


def _cells(slices: Sequence[Results], system: str) -> Iterator[str]:
    for scores in slices:
        score = scores["systems"][system]
        yield "n/a" if score["wer"] is None else f"{score['wer']:.2f}"
        if system == "first_pass":
            yield ""
        elif score["werr"] is None:
            yield "n/a"
        else:
            interval = " [{:.1f}, {:.1f}]".format(*score["werr_interval"]) if score["werr_interval"] else ""
            yield f"{score['werr']:.1f}{interval}"


def _notes(results: Results) -> Iterator[str]:
    for system, reason in results["rescore"]["skipped"].items():
        yield f"The system {system} is skipped: {reason}."
    for split, scores in results["rescore"]["splits"].items():
        whole = scores["slices"]["all"]
        if count := scores["turns_without_reference"]:
            yield f"Turns of {split} that have no reference, and so are not scored: {count:,}."
        if not whole["words"]:
            yield f"WER is undefined on {split}, which has no reference words."
        elif not whole["systems"]["first_pass"]["errors"]:
            yield f"WERR is undefined on {split}, where the first pass makes no errors."
    if unaligned := sum(results["unaligned_turns"].values()):
        yield f"Turns that could not be aligned, and stay in the WER: {unaligned:,}."
    if older := results["steps_with_older_source"]:
        yield f"Made by source that has changed since: {', '.join(older)}. A run without --stage rebuilds them."


def _plain(text: str) -> str:
    """Keep a user's names from being read as Markdown or HTML."""
    return re.sub(r"([\\`*<>\[\]|&]|\b_|_\b)", r"\\\1", text)
