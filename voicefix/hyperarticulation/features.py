"""What the detectors see of a pair of takes. Training and `voicefix compare` both come through here."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.turn import Turn, Word
from voicefix.prosody.features import Table, functionals, word_deltas
from voicefix.prosody.names import COLUMNS, FUNCTIONALS, VOICE_FEATURES, VOICE_LEVELS, WORD_FEATURES
from voicefix.prosody.pairing import pair_words

LOUDNESS, DURATION = COLUMNS.index("loudness"), COLUMNS.index("duration")
VOICE = slice(len(WORD_FEATURES), None)
# What a gain of 1 dB adds to each of the paper's columns; filterbanks are natural logs.
PAPER_GAIN = np.array([1.0 if c == "loudness" else np.log(10) / 10 * c.startswith("fbank") for c in COLUMNS])
VOICE_GAIN = np.isin(COLUMNS, VOICE_LEVELS)
SAME_WORDS_SHARE = 0.8  # with fewer paired, the hidden states differ by what is said, not by how

CHANGES = (
    *(
        f"{name}_change_{statistic}"
        for statistic in ("mean", "max", "min", "peak")
        for name in VOICE_FEATURES
    ),
    "log_speech_time_change",
    "pitch_span_change",
)
SECOND_TAKE = tuple(f"second_{name}_{statistic}" for statistic in ("mean", "max", "min") for name in COLUMNS)
PAIR_FEATURES = (*FUNCTIONALS, *CHANGES, *SECOND_TAKE)
STRESS_FEATURES = (
    *(f"{name}_{view}" for view in ("delta", "contrast", "below_top") for name in VOICE_FEATURES),
    "word_duration",
    "paired_words",
)


@dataclass(frozen=True)
class Take:
    words: Sequence[Word]
    table: Table  # (words, COLUMNS)
    summary: NDArray[np.float32] | None = None  # of the recogniser's hidden states

    @classmethod
    def without_audio(cls, turn: Turn) -> Take:
        """The whole turn as one segment, of which only the duration is known."""
        if turn.start is None or turn.end is None or turn.end == turn.start:
            return NO_WORDS
        row = np.full(len(COLUMNS), np.nan)
        row[DURATION] = round(turn.end - turn.start, 6)
        row[COLUMNS.index("log_duration")] = np.log(row[DURATION])
        return cls([Word("turn", 0.0, row[DURATION])], row[None])


NO_WORDS = Take((), np.empty((0, len(COLUMNS))))


@dataclass(frozen=True)
class Comparison:
    pairs: list[tuple[int, int]]  # places of the words that correspond
    deltas: Table  # (pairs, COLUMNS), after the level is equalised
    features: Table  # (PAIR_FEATURES,)
    stress_features: Table  # (pairs, STRESS_FEATURES)
    hidden_change: NDArray[np.float32] | None = None


def compare_takes(first: Take, second: Take) -> Comparison:
    """With no words that correspond, every feature is missing."""
    pairs = pair_words(first.words, second.words)
    if not pairs:
        empty = np.empty((0, len(COLUMNS)))
        return Comparison([], empty, np.full(len(PAIR_FEATURES), np.nan), np.empty((0, len(STRESS_FEATURES))))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a column may be all missing
        before = _levelled(first.table[[i for i, _ in pairs]])
        after = _levelled(second.table[[j for _, j in pairs]])
        whole = after if len(pairs) == len(second.words) else _levelled(second.table)
        deltas = word_deltas(before, after, [(k, k) for k in range(len(pairs))])
        features = [
            functionals(deltas[:, : len(WORD_FEATURES)]),
            _changes(before, after),
            *(statistic(whole, axis=0) for statistic in (np.nanmean, np.nanmax, np.nanmin)),
        ]
        stress = _stress_features(deltas[:, VOICE], before)
    same_words = len(pairs) >= SAME_WORDS_SHARE * max(len(first.words), len(second.words))
    change = None
    if same_words and first.summary is not None and second.summary is not None:
        change = second.summary - first.summary
    return Comparison(pairs, deltas, np.concatenate(features), stress, change)


def _levelled(table: Table) -> Table:
    """Take out the overall level, which says more about the microphone's gain than about the speaker."""
    for gain, column in ((PAPER_GAIN, LOUDNESS), (VOICE_GAIN, COLUMNS.index("level_peak"))):
        level = 10 * np.log10(_weighted_mean(10 ** (table[:, [column]] / 10), table[:, DURATION]))
        table = table - np.nan_to_num(level) * gain
    return table


def _changes(before: Table, after: Table) -> Table:
    deltas = (after - before)[:, VOICE]
    low, high = COLUMNS.index("pitch_low"), COLUMNS.index("pitch_high")
    spans = [np.nanmax(table[:, high]) - np.nanmin(table[:, low]) for table in (before, after)]
    times = [max(table[:, DURATION].sum(), 1e-3) for table in (before, after)]
    return np.r_[
        _weighted_mean(deltas, before[:, DURATION] + after[:, DURATION]),
        np.nanmax(deltas, axis=0),
        np.nanmin(deltas, axis=0),
        np.nanmax(after[:, VOICE], axis=0) - np.nanmax(before[:, VOICE], axis=0),
        np.log(times[1] / times[0]),
        spans[1] - spans[0],
    ]


def _stress_features(deltas: Table, before: Table) -> Table:
    """A word's change, alone and against that of the other words."""
    known = np.isfinite(deltas)
    others = (np.nansum(deltas, axis=0) - np.nan_to_num(deltas)) / (known.sum(axis=0) - known)
    counts = np.full(len(deltas), len(deltas))
    table = np.column_stack(
        [deltas, deltas - others, deltas - np.nanmax(deltas, axis=0), before[:, DURATION], counts]
    )
    return np.where(np.isfinite(table), table, np.nan)


def _weighted_mean(table: Table, weights: Table) -> Table:
    return np.nansum(table * weights[:, None], axis=0) / (np.isfinite(table) * weights[:, None]).sum(axis=0)
