"""The paper's figures 5 and 6: how much of each request steering saves."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

EDGES = np.linspace(-1, 1, 21)


def draw_savings(fractions: Mapping[str, np.ndarray], path: Path) -> None:
    """`fractions` has Equation 1 for each system's steers, from all its seeds."""
    shares = {system: 100 * np.histogram(own, EDGES)[0] / own.size for system, own in fractions.items()}
    both = {"steer", "steer_plus"} <= shares.keys()
    figure = Figure((6 + 4 * both, 3.8), layout="constrained")
    panels = figure.subplots(1, 1 + both, squeeze=False)[0]
    for system, own in shares.items():
        panels[0].stairs(own, EDGES, label=system, linewidth=1.5)
    panels[0].set_ylabel("Steers of test (%)")
    panels[0].legend()
    if both:
        panels[1].stairs(shares["steer_plus"] - shares["steer"], EDGES, fill=True)
        panels[1].set_ylabel("steer_plus less steer (points)")
    for panel in panels:
        panel.set_xlabel("Fraction of the request saved")
        panel.grid(alpha=0.3)
    figure.savefig(path, dpi=120)
