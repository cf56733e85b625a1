"""The paper's figure 3: WERR against the false-alarm rate."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from voicefix.repair.curve import FALSE_ALARM_LIMIT, Outcomes, trace


def draw_curves(outcomes: Mapping[str, Outcomes], path: Path) -> None:
    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    for system, own in outcomes.items():
        curve = trace(own)
        axes.step(curve.false_alarms, curve.werr, where="post", label=system)
    axes.axvline(FALSE_ALARM_LIMIT, color="grey", linestyle=":")
    axes.set_xscale("symlog", linthresh=FALSE_ALARM_LIMIT)
    ticks = [0, 1, 2, 5, 10, 20, 50, 100]
    axes.set_xticks(ticks, map(str, ticks))
    axes.set(xlim=(0, 100), xlabel="False alarms on test (%)", ylabel="WERR of the corrections (%)")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=120)
