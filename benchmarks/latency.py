"""Time systems that take one pair of inputs at a time."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from voicefix.report.markup import table

Systems = Mapping[str, Callable[[Any, Any], object]]


def milliseconds(systems: Systems, pairs: Sequence[tuple[Any, Any]]) -> np.ndarray:
    """(systems, pairs)"""
    times = np.zeros((len(systems), len(pairs)))
    for row, system in enumerate(systems.values()):
        for place, pair in enumerate(pairs):
            started = time.perf_counter()
            system(*pair)
            times[row, place] = 1000 * (time.perf_counter() - started)
    return times


def latency_table(systems: Systems, pairs: Sequence[tuple[Any, Any]]) -> str:
    """Speed is a ratio to the first system."""
    times = milliseconds(systems, pairs)
    rows = [
        [name, *(f"{value:.1f}" for value in (*np.percentile(own, [50, 95]), times[0].sum() / own.sum()))]
        for name, own in zip(systems, times, strict=True)
    ]
    return table(rows, ["System", "Median ms", "95th percentile", "Speed"], 1)
