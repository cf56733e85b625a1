"""Time systems that take one pair of inputs at a time."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from voicefix.report.markup import table


def latency_table(
    systems: Mapping[str, Callable[[Any, Any], object]], pairs: Sequence[tuple[Any, Any]]
) -> str:
    """Speed is a ratio to the first system."""
    times = np.zeros((len(systems), len(pairs)))
    for row, system in enumerate(systems.values()):
        for place, pair in enumerate(pairs):
            started = time.perf_counter()
            system(*pair)
            times[row, place] = 1000 * (time.perf_counter() - started)
    rows = [
        [name, *(f"{value:.1f}" for value in (*np.percentile(own, [50, 95]), times[0].sum() / own.sum()))]
        for name, own in zip(systems, times, strict=True)
    ]
    return table(rows, ["System", "Median ms", "95th percentile", "Speed"], 1)
