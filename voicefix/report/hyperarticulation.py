"""The hyperarticulation part of a report."""

from collections.abc import Iterator
from itertools import zip_longest

from voicefix.report.markup import Results, bullets, figure, table

TITLE = "Hyperarticulation"
METHOD = (
    "Figures are percentages, at a threshold of 0.5. In brackets are 95% bootstrap intervals over speakers."
    " Fewer errors is relative to `paper`. Reversed is the share of positive pairs that still raise an alarm"
    " with their takes swapped. Miscalibration is the mean gap between stated and observed frequency, in ten"
    " bins. `final` is chosen on dev, or inside the training folds."
)
TABLE_3 = {
    "positive_precision": "Pos. precision",
    "positive_recall": "Pos. recall",
    "negative_precision": "Neg. precision",
    "negative_recall": "Neg. recall",
}
ALWAYS = {"auc": "AUC", "reversed_alarms": "Reversed", "calibration_error": "Miscalibration"}
LABELS = {
    "corpus": "the corpus's own labels",
    "simulated": "pairs simulated from the corpus's speech",
    "weak": "weak labels (a repeat after a misrecognition)",
}


def summary(results: Results) -> Iterator[str]:
    if "test" in results["hyperarticulation"]["splits"]:
        yield _heading(results, "test")
        yield _main_table(results, "test", ALWAYS, "simple")
    yield "\n".join(_notes(results))


def blocks(results: Results) -> Iterator[str]:
    for split in reversed(results["hyperarticulation"]["splits"]):
        yield _heading(results, split)
        yield _main_table(results, split, TABLE_3 | ALWAYS, "pipe")
        yield _fold_table(results, split)
    if importances := results["hyperarticulation"]["importances"]:
        columns = ([f"`{name}` {gain:.1f}" for name, gain in gains.items()] for gains in importances.values())
        yield "The leading features, with their shares of the trees' gain:"
        yield table([*zip_longest(*columns, fillvalue="")], [*importances], text_columns=len(importances))
    yield bullets([*_notes(results)])


def _kind(results: Results, split: str) -> str:
    return "simulated" if results["hyperarticulation"]["labels"][split] == "simulated" else results["kind"]


def _heading(results: Results, split: str) -> str:
    part = results["hyperarticulation"]
    size = "{pairs:,} pairs, {positives:,} positive, of {speakers} speakers".format(**part["splits"][split])
    return f"Detection on {split}, against {LABELS[part['labels'][split]]}: {size}."


def _main_table(results: Results, split: str, columns: dict[str, str], style: str) -> str:
    rows = []
    for name, scores in results["hyperarticulation"]["splits"][split]["systems"].items():
        gain = "" if name == "paper" else figure(scores["fewer_errors"], scores["fewer_errors_interval"])
        cells = [figure(scores["accuracy"], scores["accuracy_interval"]), gain]
        cells += (figure(scores[column]) for column in columns)
        rows.append([name, results["hyperarticulation"]["systems"][name], _kind(results, split), *cells])
    return table(rows, ["System", "", "Data", "Accuracy", "Fewer errors", *columns.values()], 3, style)


def _fold_table(results: Results, split: str) -> str:
    systems = results["hyperarticulation"]["splits"][split]["systems"]
    if not systems["final"]["folds"]:
        return ""
    rows = [[name, _kind(results, split), *map(figure, s["folds"].values())] for name, s in systems.items()]
    return "Accuracy by fold:\n\n" + table(rows, ["System", "Data", *systems["final"]["folds"]], 2)


def _notes(results: Results) -> Iterator[str]:
    part = results["hyperarticulation"]
    if part["untrained"]:
        yield f"Only the shipped detector is applied: {part['untrained']}."
    else:
        yield f"The detectors are trained on {LABELS[part['labels']['train']]}."
    if not part["has_audio"]:
        yield "The corpus has no audio, so they see only how long each turn is."
    if part["aligned_to"] == "reference":
        yield "Words are aligned to the reference, so every row has the transcripts as input."
    if not part["splits"]:
        yield "The detectors are not scored: dev and test have no labelled pairs."
    for split, scores in part["splits"].items():
        if stress := scores["stressed_word"]:
            yield (
                f"The stressed word is found in {stress['found']:.1f}% of {split}'s {stress['pairs']} pairs"
                f" that have one ({_kind(results, split)}). The most lengthened word would be right in"
                f" {stress['most_stretched']:.1f}%, and a guess in {stress['chance']:.1f}%."
            )
