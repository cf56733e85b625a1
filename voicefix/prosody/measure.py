"""All the features of one turn's words, from its sound."""

from collections.abc import Sequence

import numpy as np

from voicefix.corpus.audio import Samples
from voicefix.corpus.turn import Word
from voicefix.prosody.features import Table, word_features
from voicefix.prosody.frames import frame_features, track_f0, without_slips
from voicefix.prosody.voice import voice_features


def measure_words(
    samples: Samples, words: Sequence[Word], phones: Sequence[Word] | None = None, tracker: str = "praat"
) -> Table:
    """(words, COLUMNS) for 16 kHz audio."""
    f0 = track_f0(samples, tracker)
    paper = word_features(frame_features(samples, f0), words)
    return np.hstack([paper, voice_features(samples, without_slips(f0), words, phones)])
