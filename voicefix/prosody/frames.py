"""Table 1's features for each frame: 100 ms long, one every 10 ms. What cannot be measured is NaN."""

import numpy as np
import parselmouth
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from torchaudio.compliance.kaldi import fbank

from voicefix.corpus.audio import SAMPLE_RATE, Samples
from voicefix.prosody.names import FILTERBANKS, STEP

FRAME = 0.1
F0_FLOOR, F0_CEILING = 50.0, 500.0
# A tracker that stops at the ceiling reports half of a higher pitch, so look higher and then discard.
F0_SEARCH_CEILING = 800.0
LARGEST_STEP = 0.3  # octaves from frame to frame, within one stretch of voice
LOUDNESS_FILTERS = 9  # these end below 3.4 kHz, so telephone speech is as loud as a wide-band copy
INT16_RANGE = 32768  # Kaldi's scale for samples

Track = NDArray[np.float64]


def frame_features(samples: Samples, f0: Track) -> Track:
    """(frames, 16) for 16 kHz audio; frame i is centred on (i + 0.5) * STEP seconds."""
    f0 = np.where(f0 <= F0_CEILING, f0, np.nan)
    log_energies = _log_filterbanks(_at_least_a_frame(samples))[: len(f0)]  # (frames, 13)
    loudness = 10 * np.log10(np.exp(log_energies[:, :LOUDNESS_FILTERS]).sum(axis=1))  # dB
    return np.column_stack([f0, loudness, _acceleration(f0), log_energies])


def track_f0(samples: Samples, tracker: str = "praat") -> Track:
    """F0 in Hz for each frame; NaN where there is no voice between 50 and 800 Hz."""
    times = (np.arange(round(len(samples) / SAMPLE_RATE / STEP)) + 0.5) * STEP
    track = {"praat": _praat_f0, "world": _world_f0}[tracker]
    track_times, f0 = track(_at_least_a_frame(samples).astype(np.float64))
    nearest = np.rint((times - track_times[0]) / STEP).astype(int)
    f0 = np.where((nearest >= 0) & (nearest < len(f0)), f0[np.clip(nearest, 0, len(f0) - 1)], 0.0)
    return np.where(f0 >= F0_FLOOR, f0, np.nan)


def without_slips(f0: Track) -> Track:
    """Drop each unbroken stretch that lies an octave from the turn's median: creak, or a formant tracked."""
    octaves = np.log2(f0)
    if np.isnan(octaves).all():
        return f0
    breaks = ~(np.abs(np.diff(octaves, prepend=np.nan)) < LARGEST_STEP)
    stretch = np.cumsum(breaks) - 1
    means = np.bincount(stretch, octaves) / np.bincount(stretch)
    return np.where(np.abs(means[stretch] - np.nanmedian(octaves)) < 1, f0, np.nan)


def _at_least_a_frame(samples: Samples) -> Samples:
    return np.pad(samples, (0, max(0, int(FRAME * SAMPLE_RATE) - len(samples))))


def _praat_f0(samples: Track) -> tuple[Track, Track]:
    pitch = parselmouth.Sound(samples, SAMPLE_RATE).to_pitch_ac(
        STEP, F0_FLOOR, pitch_ceiling=F0_SEARCH_CEILING
    )
    return pitch.xs(), pitch.selected_array["frequency"]


def _world_f0(samples: Track) -> tuple[Track, Track]:
    import pyworld

    rough, times = pyworld.dio(samples, SAMPLE_RATE, F0_FLOOR, F0_SEARCH_CEILING, frame_period=1000 * STEP)
    return times, pyworld.stonemask(samples, rough, times, SAMPLE_RATE)


def _log_filterbanks(samples: Samples) -> Track:
    """Natural logs of 13 mel filters' energies."""
    waveform = torch.from_numpy(samples * np.float32(INT16_RANGE))[None]
    energies = fbank(
        waveform,
        frame_length=1000 * FRAME,
        frame_shift=1000 * STEP,
        num_mel_bins=FILTERBANKS,
        preemphasis_coefficient=0.0,  # it would make loudness a measure of the high frequencies
        snip_edges=False,
        use_log_fbank=False,
    ).numpy()
    return np.log(np.where(energies > 0, energies, np.nan), dtype=np.float64)  # digital silence has no level


def _acceleration(f0: Track) -> Track:
    """The second derivative, in Hz/s², of a parabola fitted to the voiced part of each frame.

    It needs most of the frame, and its centre, to be voiced: a fit to a few points is mostly noise.
    """
    if not len(f0):
        return f0
    half = round(FRAME / STEP / 2)
    windows = sliding_window_view(np.pad(f0, half, constant_values=np.nan), 2 * half + 1)  # (frames, 11)
    voiced = np.isfinite(windows)
    usable = voiced[:, half] & (voiced.sum(axis=1) > half + 1)
    powers = np.vander(np.arange(-half, half + 1), 3)  # (11, 3)
    design = voiced[usable, :, None] * powers
    moments = np.nan_to_num(windows[usable]) @ powers
    coefficients = np.linalg.solve(design.transpose(0, 2, 1) @ design, moments[..., None])
    acceleration = np.full(len(f0), np.nan)
    acceleration[usable] = 2 * coefficients[:, 0, 0] / STEP**2
    return acceleration
