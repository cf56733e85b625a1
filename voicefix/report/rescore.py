"""The rescoring part of a report."""

from collections.abc import Iterator, Sequence

from voicefix.report.markup import Results, bullets, figure, plain, table

TITLE = "Rescoring"
METHOD = (
    "WER and WERR are percentages, and WERR is relative to the first pass. In brackets is its 95% paired"
    " bootstrap interval. The rankers and `final` are tuned on dev, so only test is unbiased."
)
SLICE_TITLES = {
    "with_previous": "With a previous turn",
    "without_previous": "Without",
    "unseen_speakers": "Speakers not in train",
}


def summary(results: Results) -> Iterator[str]:
    yield f"First pass: {results['first_pass']}"
    yield _main_table(results, "simple")
    yield "\n".join(_notes(results))


def blocks(results: Results) -> Iterator[str]:
    splits = results["rescore"]["splits"]
    sizes = "; ".join(
        split + " has {turns:,} turns and {words:,} words".format(**scores["slices"]["all"])
        for split, scores in splits.items()
    )
    resampled = splits["test"]["resampled"]
    yield f"First pass: {plain(results['first_pass'])}. Size: {sizes}. Intervals resample {resampled}."
    yield _main_table(results, "pipe")
    for split in splits:
        yield from _slice_table(results, split)
    yield bullets([*_notes(results)])


def _main_table(results: Results, style: str) -> str:
    splits = results["rescore"]["splits"]
    headers = ["System", "", "Data", *(f"{split} {name}" for split in splits for name in ("WER", "WERR"))]
    wholes = [scores["slices"]["all"] for scores in splits.values()]
    rows = [
        [system, title, results["kind"], *_cells(wholes, system)]
        for system, title in results["rescore"]["systems"].items()
    ]
    return table(rows, headers, text_columns=3, style=style)


def _slice_table(results: Results, split: str) -> Iterator[str]:
    slices = results["rescore"]["splits"][split]["slices"]
    # A slice that is empty, or is the whole split, adds nothing.
    shown = {
        name: slices[name] for name in SLICE_TITLES if 0 < slices[name]["turns"] < slices["all"]["turns"]
    }
    if shown:
        headers = ["System", "Data"]
        for name, scores in shown.items():
            headers += [f"{SLICE_TITLES[name]} ({scores['turns']:,} turns): WER", "WERR"]
        systems = results["rescore"]["systems"]
        yield f"### Slices of {split}"
        yield table(
            [[name, results["kind"], *_cells([*shown.values()], name)] for name in systems], headers, 2
        )


def _cells(slices: Sequence[Results], system: str) -> Iterator[str]:
    for scores in slices:
        score = scores["systems"][system]
        yield figure(score["wer"], digits=2)
        yield "" if system == "first_pass" else figure(score["werr"], score["werr_interval"])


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
