"""The rescoring part of a report."""

from collections.abc import Iterator, Mapping

from voicefix.report.markup import Results, bullets, figure, plain, table
from voicefix.report.word_errors import HEADERS, cells

TITLE = "Rescoring"
METHOD = (
    "Each row includes the techniques above it. WER and WERR are percentages, and WERR is relative to the"
    " first pass. In brackets is its 95% paired bootstrap interval. p tests a row against the one above it,"
    " on test. Broken is the share of test's correct first-pass turns that a system makes wrong. The rankers"
    " and `final` are tuned on dev, so only test is unbiased."
)
SLICE_TITLES = {
    "with_previous": "With a previous turn",
    "without_previous": "Without",
    "unseen_speakers": "Speakers not in train",
    "unseen_references": "References not in train",
}
LOOKING_AHEAD = (
    "This reads the next turn, so it cannot be served when the turn is spoken. p is against `final`."
)


def summary(results: Results) -> Iterator[str]:
    yield f"First pass: {results['first_pass']}"
    yield _table(results, results["rescore"]["systems"], "simple")
    if ahead := results["rescore"]["looking_ahead"]:
        yield from ("Looking ahead to the next turn:", _table(results, ahead, "simple"))
    yield "\n".join(_notes(results))


def blocks(results: Results) -> Iterator[str]:
    splits = results["rescore"]["splits"]
    sizes = "; ".join(
        split + " has {turns:,} turns and {words:,} words".format(**scores["slices"]["all"])
        for split, scores in splits.items()
    )
    resampled = splits["test"]["resampled"]
    yield f"First pass: {plain(results['first_pass'])}. Size: {sizes}. Intervals resample {resampled}."
    yield _table(results, results["rescore"]["systems"], "pipe")
    if ahead := results["rescore"]["looking_ahead"]:
        yield from ("### Looking ahead", LOOKING_AHEAD, _table(results, ahead, "pipe"))
    yield from _slice_table(results)
    yield bullets([*_notes(results)])


def _table(results: Results, titles: Mapping[str, str], style: str) -> str:
    dev, test = (results["rescore"]["splits"][split]["slices"]["all"]["systems"] for split in ("dev", "test"))
    headers = ["System", "", "Data", "dev WER", "dev WERR", *(f"test {h}" for h in HEADERS[:2]), *HEADERS[2:]]
    rows = []
    for name, title in titles.items():
        first = name == "first_pass"
        on_dev = figure(dev[name]["wer"], digits=2), "" if first else figure(dev[name]["werr"])
        rows.append([name, title, results["kind"], *on_dev, *cells(test[name], first)])
    return table(rows, headers, text_columns=3, style=style)


def _slice_table(results: Results) -> Iterator[str]:
    slices = results["rescore"]["splits"]["test"]["slices"]
    # A slice that is empty, or is the whole split, adds nothing.
    shown = {
        title: slices[name]
        for name, title in SLICE_TITLES.items()
        if name in slices and 0 < slices[name]["turns"] < slices["all"]["turns"]
    }
    if not shown:
        return
    scores = [own["systems"] for own in shown.values()]
    _, *systems = results["rescore"]["systems"]
    rows = [
        ["turns", *(f"{own['turns']:,}" for own in shown.values())],
        ["first_pass: WER", *(figure(own["first_pass"]["wer"], digits=2) for own in scores)],
        *([name, *(figure(s[name]["werr"], s[name]["werr_interval"]) for s in scores)] for name in systems),
        ["final: broken %", *(figure(own["final"]["broken"]) for own in scores)],
    ]
    yield "### WERR on slices of test"
    yield table([[name, results["kind"], *row] for name, *row in rows], ["System", "Data", *shown], 2)


def _notes(results: Results) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for system, reason in results["rescore"]["skipped"].items():
        by_reason.setdefault(reason, []).append(system)
    for reason, systems in by_reason.items():
        yield f"Skipped, since {reason}: {', '.join(systems)}."
    for split, scores in results["rescore"]["splits"].items():
        whole = scores["slices"]["all"]
        if count := scores["turns_without_reference"]:
            yield f"Turns of {split} that have no reference, and so are not scored: {count:,}."
        if not whole["words"]:
            yield f"WER is undefined on {split}, which has no reference words."
        elif not whole["systems"]["first_pass"]["errors"]:
            yield f"WERR is undefined on {split}, where the first pass makes no errors."
