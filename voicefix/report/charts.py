"""The report page's charts, from what the tasks measured."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from voicefix.files import read_json, read_jsonl
from voicefix.report.markup import Results
from voicefix.steer.pairs import KINDS

BLUE, ORANGE = "#0072b2", "#d55e00"
STEERING_SYSTEMS = ("steer", "steer_plus", "final")


def draw_rescoring(folder: Path) -> Figure | None:
    scores = read_json(folder / "scores.json")
    test = scores["splits"]["test"]["slices"]["all"]["systems"]
    titles = scores["systems"] | {"final": "final, chosen on dev"}
    names = [
        n for n in titles if n != "first_pass" and not n.startswith("oracle") and test[n]["werr"] is not None
    ]
    if not names:
        return None
    figure = Figure((8, 1 + 0.3 * len(names)), layout="constrained")
    axes = figure.subplots()
    colours = [ORANGE if name == "final" else BLUE for name in names]
    axes.barh([titles[name] for name in names], [test[name]["werr"] for name in names], 0.7, color=colours)
    for row, name in enumerate(names):
        werr = test[name]["werr"]
        low, high = test[name]["werr_interval"] or (werr, werr)
        axes.plot([low, high], [row, row], "k|-", linewidth=1)
        axes.annotate(f"{werr:z.1f}", (max(high, 0), row), (5, 0), textcoords="offset points", va="center")
    axes.set_xlabel("WERR on test (%), with its 95% interval")
    axes.margins(x=0.1, y=0.02)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def draw_detector(folder: Path) -> Figure | None:
    scores = read_json(folder / "scores.json")
    if "test" not in scores["splits"]:
        return None
    leading = next(reversed(scores["importances"].items()), None)
    figure = Figure((10 if leading else 5, 4), layout="constrained")
    curves, *others = figure.subplots(1, 1 + bool(leading), squeeze=False)[0]
    for system in (name for name in ("paper", "final") if name in scores["systems"]):
        pairs = [*read_jsonl(folder / system / "test" / "predictions.jsonl")]
        labels, found = (np.array([pair[field] for pair in pairs]) for field in ("label", "score"))
        curves.plot(*_roc(labels == 1, found), label=system)
    curves.plot([0, 100], [0, 100], ":", color="grey")
    curves.set(xlabel="False alarms on test (%)", ylabel="Effortful repeats found (%)")
    curves.legend(loc="lower right")
    if leading:
        system, gains = leading
        others[0].barh([*gains], [*gains.values()], color=BLUE)
        others[0].set_xlabel(f"Share of the gain in {system} (%)")
        others[0].invert_yaxis()
    return figure


def draw_steering(folder: Path) -> Figure | None:
    scores = read_json(folder / "scores.json")
    test = scores["sets"]["test"]
    systems = [name for name in STEERING_SYSTEMS if name in test["systems"]]
    by_kind = {
        kind: {name: test["systems"][name]["accuracy"][kind][0] for name in systems}
        for kind in KINDS
        if kind in test["pairs"]
    }
    by_domain = {
        title.removeprefix("domain "): {name: own["systems"][name]["macro"][0] for name in systems}
        for title, own in scores["slices"].items()
        if title.startswith("domain ")
    }
    if not by_kind:
        return None
    panels = {"Accuracy on test, by kind (%)": by_kind, "Macro accuracy, by domain (%)": by_domain}
    panels = {label: rows for label, rows in panels.items() if rows}
    figure = Figure((1 + 4.5 * len(panels), 1.5 + 0.4 * max(map(len, panels.values()))), layout="constrained")
    for axes, (label, rows) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
    ):
        _draw_dots(axes, rows, systems)
        axes.set_xlabel(label)
    figure.legend(systems, loc="outside upper center", ncols=len(systems))
    return figure


def _draw_dots(axes: Axes, rows: Mapping[str, Results], systems: list[str]) -> None:
    for system, marker in zip(systems, "s^o", strict=False):
        axes.plot(np.array([row[system] for row in rows.values()], float), range(len(rows)), marker)
    axes.set_yticks(range(len(rows)), [*rows], parse_math=False)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(alpha=0.3)


def _roc(labels: np.ndarray, scores: np.ndarray) -> list[np.ndarray]:
    """Percentages of the negatives and of the positives that each threshold passes."""
    thresholds, ranks = np.unique(-scores, return_inverse=True)
    passed = (
        np.bincount(ranks[members], minlength=len(thresholds)).cumsum() for members in (~labels, labels)
    )
    return [100 * np.r_[0, own] / max(own[-1], 1) for own in passed]
