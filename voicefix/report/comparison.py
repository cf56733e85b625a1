"""What `voicefix compare` prints."""

import math

from voicefix.hyperarticulation.compare import Verdict, WordChange
from voicefix.report.markup import table

DELTAS = {  # heading: feature, factor, digits
    "Duration, ms": ("duration", 1000, 0),
    "Pause before, ms": ("pause_before", 1000, 0),
    "Pitch, st": ("pitch", 1, 1),
    "Range, st": ("pitch_range", 1, 1),
    "Loudness, dB": ("loudness", 1, 1),
    "Tilt, dB": ("tilt", 1, 1),
}
LEGEND = "Second take minus first, at equal overall level; st is semitones. Stress is a probability."


def describe(verdict: Verdict) -> str:
    takes = {"First: ": verdict.first, "Second:": verdict.second}
    heard = "\n".join(f"{name} {take.text or '(no speech)'}" for name, take in takes.items())
    words = (
        table([*map(_row, verdict.words)], ["Word", *DELTAS, "Stress"], 1, "simple") if verdict.words else ""
    )
    return "\n\n".join([headline(verdict), heard, *([words, LEGEND] if words else [])])


def headline(verdict: Verdict) -> str:
    if verdict.probability is None:
        return "not comparable: the takes have no words in common"
    return f"Probability that the second take is more effortful: {verdict.probability:.2f}"


def _row(change: WordChange) -> list[str]:
    first, second = change.first.text, change.second.text
    deltas = (
        _number(factor * change.deltas[name], f"+z.{digits}f") for name, factor, digits in DELTAS.values()
    )
    return [first if first == second else f"{first} / {second}", *deltas, _number(change.stress, ".2f")]


def _number(value: float, form: str) -> str:
    return "n/a" if math.isnan(value) else format(value, form)
