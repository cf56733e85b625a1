"""From CTC's spikes to word boundaries.

CTC marks each token with a frame or two and leaves the rest of the word blank, so raw spans are too short.
Where there are phone posteriors, each word's phones are aligned near its spikes. Otherwise spans are widened.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torchaudio.functional import forced_align

from voicefix.asr.phones import PHONE_FRAME, SILENCE, STATES
from voicefix.corpus.turn import Word
from voicefix.phonetics.lexicon import pronunciations

Words = tuple[Word, ...]

SHORTEST_PAUSE = 0.05  # between aligned phones; a shorter gap is shared out
REACH_BEFORE, REACH_AFTER = 0.3, 0.7  # how far from its own spikes a word may extend
OVERLAP = 0.1  # and how far into its neighbours' spikes
STRAY_PENALTY = 20.0  # nats a frame beyond that: large, but a path always exists

SHORTEST_SPIKE_PAUSE = 0.25  # between spikes; a shorter gap is speech
LEAD = 0.05  # a word starts this long before its first spike
TAIL = 0.05  # and, before a pause, ends this long after its last


def align_phones(spikes: Sequence[Word], log_posteriors: NDArray[np.float32]) -> tuple[Words, Words] | None:
    """Timed words and phones from (frames, states) posteriors; None if there are too few frames."""
    phones = [(place, phone) for place, word in enumerate(spikes) for phone in pronunciations(word.text)[0]]
    if 2 * len(phones) > len(log_posteriors):
        return None
    any_speech = log_posteriors[:, SILENCE + 1 :].max(axis=1)  # for letters that have no English sound
    penalties = STRAY_PENALTY * _out_of_reach(spikes, len(log_posteriors))  # (words, frames)
    # Every half phone is a token of its own, and silence is the blank, so CTC's alignment is an HMM's.
    columns = [log_posteriors[:, SILENCE]]
    for place, phone in phones:
        halves = log_posteriors[:, STATES[phone]].T if phone in STATES else [any_speech] * 2
        columns += [half - penalties[place] for half in halves]
    emissions = torch.from_numpy(np.column_stack(columns).astype(np.float32))
    path = forced_align(emissions[None], torch.arange(1, len(columns), dtype=torch.int32)[None])[0][0].numpy()

    frames = np.flatnonzero(path)
    firsts = np.searchsorted(path[frames], np.arange(1, len(columns) + 1, 2))  # of each phone, then the end
    starts, ends = PHONE_FRAME * frames[firsts[:-1]], PHONE_FRAME * (frames[firsts[1:] - 1] + 1)
    owners = np.array([place for place, _ in phones])
    joined = (owners[1:] == owners[:-1]) | (starts[1:] - ends[:-1] < SHORTEST_PAUSE - PHONE_FRAME / 2)
    starts[1:][joined] = ends[:-1][joined] = (starts[1:] + ends[:-1])[joined] / 2
    edges = np.searchsorted(owners, np.arange(len(spikes) + 1))
    return (
        _retimed(spikes, starts[edges[:-1]], ends[edges[1:] - 1]),
        _retimed([replace(spikes[place], text=phone) for place, phone in phones], starts, ends),
    )


def widen_spikes(spikes: Sequence[Word], duration: float) -> Words:
    starts = [word.start - LEAD for word in spikes]
    ends = [word.end + TAIL for word in spikes]
    for left in range(len(spikes) - 1):
        gap = spikes[left + 1].start - spikes[left].end
        if gap < SHORTEST_SPIKE_PAUSE:
            ends[left] = starts[left + 1] = spikes[left + 1].start - min(gap, max(LEAD, gap / 2))
    return _retimed(spikes, np.clip(starts, 0, duration), np.clip(ends, 0, duration))


def _out_of_reach(spikes: Sequence[Word], frames: int) -> NDArray[np.bool_]:
    starts, ends = np.array([(word.start, word.end) for word in spikes]).T
    earliest = np.maximum(starts - REACH_BEFORE, np.r_[0, ends[:-1]] - OVERLAP)
    latest = np.minimum(ends + REACH_AFTER, np.r_[starts[1:], np.inf] + OVERLAP)
    times = (np.arange(frames) + 0.5) * PHONE_FRAME
    return (times < earliest[:, None]) | (times > latest[:, None])


def _retimed(words: Sequence[Word], starts: NDArray[np.floating], ends: NDArray[np.floating]) -> Words:
    spans = zip(words, starts.round(3).tolist(), ends.round(3).tolist(), strict=True)
    return tuple(replace(word, start=start, end=end) for word, start, end in spans)
