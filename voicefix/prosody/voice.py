"""Word features beyond the paper's: pitch range, voice quality, vowel formants, pace and pauses.

All are on log scales, so that a delta means the same for any speaker, and none depends on the gain but
those in VOICE_LEVELS. What cannot be measured is NaN.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import parselmouth
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicefix.asr.phones import VOWELS
from voicefix.corpus.audio import SAMPLE_RATE, Samples
from voicefix.corpus.turn import Word
from voicefix.prosody.features import Table, frames_of
from voicefix.prosody.names import BAND_EDGES, STEP, VOICE_FEATURES

WINDOW = 640  # samples: 40 ms, enough to resolve a low voice's harmonics
FFT_SIZE = 1024
FREQUENCIES = np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE)
QUEFRENCIES = np.arange(SAMPLE_RATE // 800, SAMPLE_RATE // 60)  # a pitch period, in samples

Track = NDArray[np.float64]


def voice_features(
    samples: Samples, f0: Track, words: Sequence[Word], phones: Sequence[Word] | None
) -> Table:
    """(words, VOICE_FEATURES). Without phones, voiced frames stand in for vowels."""
    power = _power_spectra(samples, len(f0))
    level = _decibels(power.sum(axis=1))
    timbre = _timbre(power, f0) | _formants(samples, len(f0))
    pitch = 12 * np.log2(f0 / 100)  # semitones
    is_vowel = np.isfinite(f0) if phones is None else np.zeros(len(f0), bool)
    for phone in phones or ():
        is_vowel[frames_of(phone)] = phone.text in VOWELS

    rows = []
    for word, before in zip(words, [None, *words], strict=False):
        own = frames_of(word)
        vowel = is_vowel[own]
        low, middle, high = _percentiles(pitch[own], [10, 50, 90])
        row = {
            "pitch": middle,
            "pitch_low": low,
            "pitch_high": high,
            "pitch_range": high - low,
            "pitch_speed": _percentiles(np.abs(np.diff(pitch[own])), [50])[0],
            "voiced_share": _mean(np.isfinite(f0[own]).astype(float)),
            "level_peak": _percentiles(level[own], [95])[0],
            "vowel_level": _mean(level[own][vowel]),
            "consonant_level": _mean(level[own][~vowel]),
            "log_duration": np.log(max(word.end - word.start, STEP)),
            "log_vowel_duration": np.log(STEP * vowel.sum()) if vowel.any() else np.nan,
            "pause_before": word.start - before.end if before else np.nan,
            **{name: _mean(track[own][vowel]) for name, track in timbre.items()},
        }
        rows.append([row[name] for name in VOICE_FEATURES])
    return np.array(rows).reshape(len(words), len(VOICE_FEATURES))


def _power_spectra(samples: Samples, frames: int) -> Track:
    """(frames, FREQUENCIES), on the same centres as the paper's frames."""
    hop = round(STEP * SAMPLE_RATE)
    windows = sliding_window_view(np.pad(samples, ((WINDOW - hop) // 2, WINDOW)), WINDOW)[::hop][:frames]
    return np.abs(np.fft.rfft(windows * np.hanning(WINDOW), FFT_SIZE)) ** 2


def _timbre(power: Track, f0: Track) -> dict[str, Track]:
    def band(low: float | Track, high: float | Track) -> Track:
        inside = (np.reshape(low, (-1, 1)) <= FREQUENCIES) & (np.reshape(high, (-1, 1)) > FREQUENCIES)
        return _decibels((power * inside).sum(axis=1))

    whole, first_harmonic = band(BAND_EDGES[0], BAND_EDGES[-1]), band(0.5 * f0, 1.5 * f0)
    edges = pairwise(BAND_EDGES)
    return {
        "tilt": band(1000, 4000) - band(50, 1000),
        "h1_share": first_harmonic - whole,
        "h1_minus_h2": first_harmonic - band(1.5 * f0, 2.5 * f0),
        "cepstral_peak": _cepstral_peak(power),
        **{f"band{low}": band(low, high) - whole for low, high in edges},
    }


def _cepstral_peak(power: Track) -> Track:
    """How far the harmonics stand above the noise between them, in dB. A pressed voice has a high peak."""
    floor = 1e-8 * power.max(axis=1, keepdims=True)
    cepstrum = _decibels(np.fft.irfft(_decibels(power + floor))[:, QUEFRENCIES] ** 2)
    return cepstrum.max(axis=1) - cepstrum.mean(axis=1)


def _formants(samples: Samples, frames: int) -> dict[str, Track]:
    sound = parselmouth.Sound(np.pad(samples, (0, 2 * WINDOW)).astype(np.float64), SAMPLE_RATE)
    formants = sound.to_formant_burg(STEP)
    times = (np.arange(frames) + 0.5) * STEP
    tracks = {}
    for number in (1, 2):
        hertz = parselmouth.praat.call(formants, "To Matrix", number).values[0]
        tracks[f"log_f{number}"] = np.interp(times, formants.xs(), np.log(np.where(hertz > 0, hertz, np.nan)))
    return tracks


def _decibels(power: Track) -> Track:
    return 10 * np.log10(np.where(power > 0, power, np.nan))


def _percentiles(values: Track, ranks: Sequence[float]) -> Track:
    values = np.sort(values[np.isfinite(values)])
    if not len(values):
        return np.full(len(ranks), np.nan)
    return np.interp(np.array(ranks) / 100 * (len(values) - 1), np.arange(len(values)), values)


def _mean(values: Track) -> float:
    values = values[np.isfinite(values)]
    return float(values.mean()) if len(values) else np.nan
