"""Section 4: pairs from a dialog log, without labels."""

from collections.abc import Iterator, Sequence

import kaldialign

from voicefix.corpus.turn import Turn, previous_turns, seconds_between
from voicefix.steer.pairs import Pair


def mine(turns: Sequence[Turn], reiteration_seconds: float, recognised: bool = False) -> Iterator[Pair]:
    """A reiteration gives a steer from its suffix, and other consecutive turns give negatives.

    Labels come from the transcripts, or from the 1-best where there is none. With `recognised`, the same
    pairs are worded as the first pass heard them.
    """
    for first, second in zip(previous_turns(turns), turns, strict=True):
        if first is None or not (before := _said(first)) or not (after := _said(second)):
            continue
        labelled = second.labels.get("relation") == "steer"
        close = seconds_between(first, second) <= reiteration_seconds
        reiterated = close and after.startswith(f"{before} ") and not labelled
        repeated_words = len(before.split()) if reiterated else 0
        yield Pair(
            first.best if recognised else before,
            _heard_after(after, second.best if recognised else after, repeated_words),
            "extension" if labelled or reiterated else "new",
            first.dialog,
            parse=first.parse,
        )


def _said(turn: Turn) -> str:
    return turn.best if turn.reference is None else turn.reference


def _heard_after(said: str, heard: str, count: int) -> str:
    """The part of `heard` that aligns to what follows the first `count` words of `said`."""
    if not count or said == heard:
        return " ".join(heard.split()[count:])
    rest = []
    for word, other in kaldialign.align(said.split(), heard.split(), ""):
        if count <= 0 and other:
            rest.append(other)
        count -= bool(word)
    return " ".join(rest)
