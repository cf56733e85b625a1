"""The steering part of a report."""

from collections.abc import Iterator, Sequence

from voicefix.report.markup import Results, bullets, figure, plain, table
from voicefix.steer.pairs import KINDS, RECOGNISED, STEMS

TITLE = "Steering"
METHOD = (
    "Figures are accuracies in percent, at a probability of 0.5. Macro is the mean over steers and other"
    " follow-ups. Brackets hold 95% bootstrap intervals over dialogs, or over turn 1's written requests."
    " A system that was trained with several seeds shows their mean, and after ± half the 95%"
    " interval over them. The turns are clean text, unless a column says recognised."
)
CONDITIONS = {
    "spoken": "A sample of test, synthesised",
    "test": "Test",
    "dialogs_test": "Test's dialogs, mined",
}


def summary(results: Results) -> Iterator[str]:
    yield "Steering, accuracy on test, with clean text:"
    yield _accuracy_table(results, results["steer"]["sets"]["test"], "simple")
    yield "\n".join(_notes(results))


def blocks(results: Results) -> Iterator[str]:
    steer = results["steer"]
    test = steer["sets"]["test"]
    source = "are made from written requests" if steer["written"] else "are mined from the dialogs"
    yield "### Test"
    yield f"The pairs {source}: {_sizes(test)}."
    yield _accuracy_table(results, test)
    if not steer["written"] and (unseen := steer["slices"].get("unseen")):
        yield "### Test, requests that train lacks"
        yield f"The request is both turns of a steer, and otherwise turn 2: {_sizes(unseen)}."
        yield _accuracy_table(results, unseen)
    if stems := steer["sets"].get(STEMS):
        yield "### A harder test"
        yield (
            "In test, a negative's turn 1 is a whole request, while an extension's has lost a slot, which"
            f" a system can learn to notice. Here the negatives' have lost one too: {_sizes(stems)}."
        )
        yield _accuracy_table(results, stems)
    yield from _held_out(results)
    yield from _recognised(results)
    yield from _domains(results)
    yield from _analyses(results)
    yield bullets([*_notes(results)])


def _kind(results: Results) -> str:
    return "simulated" if results["steer"]["written"] else results["kind"]


def _sizes(scores: Results) -> str:
    return "{steers:,} steers and {others:,} other follow-ups".format(**scores["pairs"])


def _seeded(value: Sequence[float | None], digits: int = 1) -> str:
    mean, half_width = value
    return figure(mean, digits=digits) + ("" if half_width is None else f" ± {half_width:.{digits}f}")


def _macro(own: Results) -> str:
    return _seeded(own["macro"]) + (" [{:.1f}, {:.1f}]".format(*own["interval"]) if own["interval"] else "")


def _accuracy_table(results: Results, scores: Results, style: str = "pipe") -> str:
    parts = ["steers", "others"]
    if results["steer"]["written"] and style == "pipe":
        parts += [kind for kind in KINDS if kind in scores["pairs"]]
    titles = results["steer"]["systems"]
    rows = [
        [system, titles[system]["title"], _kind(results), _macro(own)]
        + [_seeded(own["accuracy"][part]) for part in parts]
        for system, own in scores["systems"].items()
    ]
    return table(rows, ["System", "", "Data", "Macro", *map(str.capitalize, parts)], 3, style)


def _held_out(results: Results) -> Iterator[str]:
    if held_out := results["steer"]["held_out"]:
        scores = held_out["sets"]["test"]
        yield f"### Domains left out of training: {plain(', '.join(held_out['held_out_domains']))}"
        yield (
            "The systems are trained again, with one seed, and neither train nor dev has a request of these"
            f" domains. They are scored on test's pairs whose turn 1 is of them: {_sizes(scores)}."
            f" {_error_share(scores)}"
        )
        yield _accuracy_table(results, scores)


def _error_share(scores: Results) -> str:
    share = scores["final_errors_as_share_of_steer"]
    return f"final's errors, as a percentage of STEER's: {figure(*share)}." if share else ""


def _recognised(results: Results) -> Iterator[str]:
    steer = results["steer"]
    for name, title in CONDITIONS.items():
        if change := steer["recognised"].get(name):
            clean, heard = steer["sets"][name], steer["sets"][name + RECOGNISED]
            kind = "simulated" if name == "spoken" else results["kind"]
            rows = [
                [
                    system,
                    kind,
                    _macro(clean["systems"][system]),
                    _macro(heard["systems"][system]),
                    figure(*loss),
                ]
                for system, loss in change["loss"].items()
            ]
            yield f"### With recognition errors: {title[0].lower()}{title[1:]}"
            yield f"{_sizes(clean)}, at a WER of {change['wer']:.1f}."
            yield table(rows, ["System", "Data", "Macro, clean", "Macro, recognised", "Loss"], 2)


def _domains(results: Results) -> Iterator[str]:
    steer = results["steer"]
    rows = [
        [
            plain(name.removeprefix("domain ")),
            _kind(results),
            f"{own['pairs']['steers'] + own['pairs']['others']:,}",
        ]
        + [_seeded(scores["macro"]) for scores in own["systems"].values()]
        for name, own in steer["slices"].items()
        if name.startswith("domain ")
    ]
    if rows:
        yield "### Test, macro accuracy by turn 1's domain"
        yield table(rows, ["Domain", "Data", "Pairs", *steer["systems"]], 2)


def _analyses(results: Results) -> Iterator[str]:
    if not (steers := results["steer"]["steers"]):
        return
    yield "### What steering saves"
    yield (
        "Equation 1, over test's steers: a detected steer saves turn 1's words, and a missed one costs its"
        " own. The histograms are in `steer/savings.png`."
    )
    rows = [
        [system, _kind(results), _seeded(own["words"], 2), _seeded(own["fraction"])]
        for system, own in steers["saved"].items()
    ]
    yield table(rows, ["System", "Data", "Words saved", "Percent of the request saved"], 2)
    yield "### Parts of speech at the boundary"
    rows = [
        [
            plain(" to ".join(own["tags"])),
            plain(" / ".join(own["example"])),
            _kind(results),
            figure(own["share"]),
        ]
        for own in steers["boundaries"]
    ]
    yield table(rows, ["Tags", "Example", "Data", "Percent of test's steers"], 3)


def _notes(results: Results) -> Iterator[str]:
    steer = results["steer"]
    test = steer["sets"]["test"]
    if reason := results["skipped_steps"].get("steer_networks"):
        yield f"The baselines and the paper's networks are skipped: {reason}."
    if reason := steer.get("no_trees"):
        yield f"STEER+ is skipped: {reason}."
    elif steer.get("parses") == "given":
        yield "STEER+ reads the log's own parses, which flatter it if they show more than turn 1's words."
    elif (accuracy := steer.get("parser_accuracy")) is not None:
        yield f"STEER+ reads predicted trees. Every node is right in {accuracy:.1f}% of dev's requests."
    if (seeds := steer["systems"].get("steer", {"seeds": 1})["seeds"]) > 1:
        yield f"STEER and STEER+ have {seeds} seeds each, and the other systems one."
    if not test["pairs"]["steers"] or not test["pairs"]["others"]:
        yield "Macro accuracy is undefined, since test has one class only."
    start = "the shipped model" if steer["start"] == "shipped" else plain(steer["start"])
    training = (
        f"trains for {steer['steps']:,} steps"
        if steer["steps"]
        else "is unchanged, since train yields no pairs"
    )
    yield (
        f"final starts from {start}, and {training}. It takes {steer['model_bytes'] / 1e6:.1f} MB. Its"
        f" calibration error on test is {figure(test['systems']['final']['calibration_error'])} points."
    )
    if share := _error_share(test):
        yield share
