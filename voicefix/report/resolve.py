"""The resolver's part of a report."""

from collections.abc import Iterator

from voicefix.report.markup import Results, bullets, figure, plain, table
from voicefix.report.word_errors import HEADERS, cells

TITLE = "Resolver"
METHOD = (
    "All figures are on test. Request WER compares what the assistant would act on after each turn with all"
    " that the user meant by then. In brackets is the 95% paired bootstrap interval, and p tests a row"
    " against the one above it. Broken is the share of the first pass's correct requests that a system makes"
    " wrong."
)
SYSTEMS = {
    "first_pass": "Each turn's 1-best",
    "rescored": "Each turn after rescoring",
    "resolver": "The resolver's request",
}
REWRITTEN = {
    "unrelated": "Unrelated follow-ups (another dialog's opening turn) that are rewritten",
    "new": "The dialogs' own `new` follow-ups that are rewritten",
}


def summary(results: Results) -> Iterator[str]:
    yield "Resolver, request WER on test:"
    yield _requests(results, "simple")


def blocks(results: Results) -> Iterator[str]:
    scores = results["resolve"]
    parts = ", ".join(f"{name} ({plain(origin)})" for name, origin in scores["parts"].items())
    yield f"Test has {scores['requests']['turns']:,} scored turns. The model's parts: {parts}."
    yield _requests(results, "pipe")
    notes = [
        f"{title}: {own['percent']:.1f}% of {own['turns']:,}."
        for name, title in REWRITTEN.items()
        if (own := scores["rewritten"][name])["turns"]
    ]
    if scores["accuracy"] is not None:
        source = (
            "the corpus's labels"
            if scores["labelled"]
            else "a rule over the references, which knows no steers"
        )
        yield f"Relations of the follow-ups. The truth, in the rows, is from {source}."
        yield _confusions(results)
        notes.append(f"Accuracy: {scores['accuracy']:.1f}%.")
        notes.append(f"Calibration error of the confidence: {figure(scores['calibration_error'])} points.")
    yield bullets(notes)


def _requests(results: Results, style: str) -> str:
    scores = results["resolve"]["requests"]["systems"]
    shown = [name for name in SYSTEMS if name != "rescored" or "rescore" in results["resolve"]["parts"]]
    rows = [
        [name, SYSTEMS[name], results["kind"], *cells(scores[name], name == "first_pass")] for name in shown
    ]
    return table(rows, ["System", "", "Data", "Request WER", *HEADERS[1:]], 3, style)


def _confusions(results: Results) -> str:
    confusions = results["resolve"]["confusions"]
    rows = [
        [
            true,
            results["kind"],
            *(f"{count:,}" for count in found.values()),
            figure(100 * found[true] / total),
        ]
        for true, found in confusions.items()
        if (total := sum(found.values()))
    ]
    return table(rows, ["Truth", "Data", *confusions, "Recall %"], 2)
