"""The repair part of a report."""

from collections.abc import Iterator, Sequence

from voicefix.report.markup import Results, bullets, figure, plain, table

TITLE = "Repair"
METHOD = (
    "WERR is over turn 1 of the corrections. The false-alarm rate (FAR) is the share of the other pairs that"
    " are rewritten. Both are percentages, with 95% bootstrap intervals over dialogs in brackets. Each"
    " system's threshold is chosen on dev, among those with a FAR of 2% or less. The control gives each"
    " test pair the turn 2 of another dialog, so it shows what a system gains without the repetition."
)
FORMS = {
    "repeat": "Whole repeat",
    "repair": "Part repeated",
    "bare": "The misheard words",
    "opener": '"no, X" or "I said X"',
    "contrast": '"X, not Y"',
    "spelled": "Spelled out",
    "dropped": "Dropped words",
    "misheard_again": "Any of these, with turn 2 misheard too",
    "similar": "Same request but for a word or slot",
    "echo": "Rightly heard words said again",
    "cued": "Repair with a cue, which the rule does not count",
    "new": "Another request",
    "steer": "Steer",
    "fragment": "Part of another request",
    "reply": "Short answer",
    "other": "Other",
    "all": "All corrections",
    "papers_forms": "The misheard words, bare or after a prefix, as in the paper",
}


def summary(results: Results) -> Iterator[str]:
    yield "Repair, on test, with the thresholds chosen on dev:"
    yield _threshold_table(results, "simple")
    yield "\n".join(_notes(results))


def blocks(results: Results) -> Iterator[str]:
    sets = results["repair"]["sets"]
    sizes = "; ".join(
        name + " has {pairs:,} pairs, of which {corrections:,} are corrections".format(**sets[name])
        for name in ("dev", "test")
    )
    yield f"First pass: {plain(results['first_pass'])}. Size: {sizes}."
    yield "### Test, with the threshold chosen on dev"
    yield _threshold_table(results, "pipe")
    yield "### Test, along the curve"
    yield "These thresholds are read off test, to compare systems. The last two columns are Table 2's."
    columns = {"werr_at_limit": "WERR at FAR 2", "werr_at_papers_rate": "at FAR 6.77"}
    columns |= {"most_werr": "Highest WERR", "false_alarms_at_most": "its FAR"}
    rows = _rows(
        results, "test", [[figure(*own[key]) for key in columns] for own in sets["test"]["systems"].values()]
    )
    yield table(rows, ["System", "Data", *columns.values()], 2)
    rows = _rows(results, "test", [[*map(figure, own["curve"])] for own in sets["test"]["systems"].values()])
    yield table(rows, ["WERR at a FAR of", "Data", *map(str, sets["test"]["curve_rates"])], 2)
    yield from _form_table(results, "test", "### Test, by what turn 2 is")
    yield from _form_table(
        results, "typed_test", "### Typed pairs, generated from test's text with drawn errors"
    )
    yield from _retrieval_table(results)
    yield bullets([*_notes(results)])


def _kind(results: Results, name: str) -> str:
    return "simulated" if results["repair"]["sets"][name]["generated"] else results["kind"]


def _rows(results: Results, name: str, cells: Sequence[Sequence[str]]) -> list[list[str]]:
    systems = results["repair"]["systems"]
    return [[system, _kind(results, name), *own] for system, own in zip(systems, cells, strict=True)]


def _threshold_table(results: Results, style: str) -> str:
    sets = results["repair"]["sets"]
    headers = [
        "System",
        "",
        "Data",
        "WERR",
        "FAR",
        f"Errors removed, of {sets['test']['errors']:,} in all pairs",
    ]
    rows = []
    for system, title in results["repair"]["systems"].items():
        own = sets["test"]["systems"][system]
        cells = [
            figure(*own["werr"]),
            figure(*own["false_alarms"]),
            figure(own["errors_removed"][0], digits=0),
        ]
        if "control" in sets:
            control = sets["control"]["systems"][system]
            cells += [figure(*control["werr"]), figure(control["false_alarms"][0])]
        rows.append([system, title, _kind(results, "test"), *cells])
    return table(rows, headers + (["Control: WERR", "FAR"] if "control" in sets else []), 3, style)


def _form_table(results: Results, name: str, heading: str) -> Iterator[str]:
    if (scores := results["repair"]["sets"].get(name)) and scores["pairs"]:
        rows = [
            [FORMS.get(form, plain(form)), _kind(results, name), measure, f"{scores[side][form]:,}"]
            + [figure(own[key][form]) for own in scores["systems"].values()]
            for side, key, measure in (
                ("needed", "werr_by_form", "WERR"),
                ("needless", "false_alarms_by_form", "FAR"),
                ("ungated", "werr_ungated", "WERR with no threshold"),
            )
            for form in {**FORMS, **scores[side]}
            if form in scores[side]
        ]
        yield heading
        yield table(rows, ["Turn 2", "Data", "Figure", "Pairs", *scores["systems"]], 3)


def _retrieval_table(results: Results) -> Iterator[str]:
    retrieval = results["repair"]["retrieval"]["test"]
    titles = {"all": "All", "unseen": "Not seen in train"}
    rows = [
        [
            titles[name],
            results["kind"],
            f"{own['pairs']:,}",
            *map(figure, (*own["embeddings"], *own["letters"])),
        ]
        for name, own in retrieval["slices"].items()
    ]
    if rows:
        yield "### Embeddings"
        yield (
            "Each distinct substitution of one word in test's first pass: the percentage for which the word"
            f" said is among the nearest to the word heard, out of {retrieval['vocabulary']:,}."
        )
        columns = [
            f"{method}, top {top}" for method in ("Embeddings", "Letter edits") for top in retrieval["top"]
        ]
        yield table(rows, ["Substitutions", "Data", "Count", *columns], 2)


def _notes(results: Results) -> Iterator[str]:
    sets, skipped = results["repair"]["sets"], results["skipped_steps"]
    test = sets["test"]
    for step, what in (
        ("repair_pointers", "The pointer networks are"),
        ("repair_models", "The system final is"),
    ):
        if step in skipped:
            yield f"{what} skipped: {skipped[step]}."
    if test["generated"]:
        yield "Test has no dialogs. Turn 1 is decoded, and turn 2 is generated text."
    if not test["corrections"]:
        yield "WERR is undefined on test, which has no corrections."
    if dev := sets["dev"]["systems"].get("final"):
        if (threshold := results["repair"]["thresholds"]["final"]) is None:
            yield "final rewrites nothing, since dev shows no gain within the limit on false alarms."
        else:
            yield (
                f"final rewrites from a probability of {threshold:.2f}. On dev that gives a WERR of"
                f" {figure(dev['werr'][0])} at a FAR of {figure(dev['false_alarms'][0])}. Its calibration"
                f" error on test is {figure(test['systems']['final']['calibration_error'])} points."
            )
    if count := test["needless"].get("cued"):
        yield (
            f'Repairs in test that are worded like "no, X", which the rule takes for no repair: {count:,}.'
            " A corpus can label them with `relation`."
        )
    if count := test["too_long"]:
        yield f"Pairs of test that are past the limit on length, and are left as they are: {count:,}."
    if count := test["without_reference"]:
        yield f"Pairs of test that lack a reference, and so are not scored: {count:,}."
