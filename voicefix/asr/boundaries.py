"""From CTC's spikes to word boundaries.

CTC marks each token with a frame or two and leaves the rest of the word blank, so raw spans are too short.
"""

from collections.abc import Sequence
from dataclasses import replace

from voicefix.corpus.turn import Word

SHORTEST_PAUSE = 0.25  # a shorter gap is speech
LEAD = 0.05  # a word starts this long before its first spike
TAIL = 0.05  # and, before a pause, ends this long after its last


def settle_boundaries(words: Sequence[Word], duration: float) -> tuple[Word, ...]:
    starts = [max(0.0, word.start - LEAD) for word in words]
    ends = [word.end + TAIL for word in words]
    for left in range(len(words) - 1):
        gap = words[left + 1].start - words[left].end
        if gap < SHORTEST_PAUSE:
            ends[left] = starts[left + 1] = words[left + 1].start - min(gap, max(LEAD, gap / 2))
    return tuple(
        replace(word, start=round(min(start, duration), 3), end=round(min(end, duration), 3))
        for word, start, end in zip(words, starts, ends, strict=True)
    )
