"""Take speech apart with WORLD, and put it together again with another timing, pitch and timbre."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyworld
from numpy.typing import NDArray

from voicefix.corpus.audio import SAMPLE_RATE, Samples

FRAME = 0.005  # seconds
TILT_BAND = (500.0, 4000.0)  # Hz; the spectrum is level below and above

Track = NDArray[np.float64]


@dataclass
class Changes:
    """One value for each frame of the original. All zeros change nothing."""

    log_stretch: Track
    pause: Track  # seconds of silence to put before the frame
    semitones: Track
    log_range: Track  # of the pitch's distance from its median
    decibels: Track
    tilt: Track  # dB an octave; more is flatter
    log_formants: Track  # scales the frequency axis

    @classmethod
    def none(cls, frames: int) -> Changes:
        return cls(*np.zeros((7, frames)))

    def new_times(self, times: Sequence[float], after_pause: bool) -> list[float]:
        """Where moments of the original come to lie. A word starts after a pause and ends before one."""
        frames = np.clip(np.rint(np.array(times) / FRAME).astype(int), 0, len(self.pause) - 1)
        ends = np.cumsum(self.pause + FRAME * np.exp(self.log_stretch))
        starts = ends - FRAME * np.exp(self.log_stretch)
        return (starts if after_pause else starts - self.pause)[frames].round(3).tolist()


class Vocoder:
    def __init__(self, samples: Samples) -> None:
        signal = samples.astype(np.float64)
        rough, self.times = pyworld.dio(signal, SAMPLE_RATE, 60.0, 600.0, frame_period=1000 * FRAME)
        self._f0 = pyworld.stonemask(signal, rough, self.times, SAMPLE_RATE)
        self._power = pyworld.cheaptrick(signal, self._f0, self.times, SAMPLE_RATE)  # (frames, bins)
        self._aperiodicity = pyworld.d4c(signal, self._f0, self.times, SAMPLE_RATE)

    def render(self, changes: Changes) -> Samples:
        # Of the first pause, the first frame, the second pause, and so on.
        ends = np.column_stack([changes.pause, FRAME * np.exp(changes.log_stretch)]).cumsum()
        moments = FRAME * (np.arange(round(ends[-1] / FRAME - 0.25)) + 0.5)
        frames, is_speech = np.divmod(np.searchsorted(ends, moments), 2)
        quietest = self._power.sum(axis=1).argmin()
        f0 = self._changed_f0(changes)[frames] * is_speech
        power = np.where(is_speech[:, None], self._changed_power(changes)[frames], self._power[quietest])
        samples = pyworld.synthesize(f0, power, self._aperiodicity[frames], SAMPLE_RATE, 1000 * FRAME)
        return samples.astype(np.float32)

    def _changed_f0(self, changes: Changes) -> Track:
        voiced = self._f0 > 0
        if not voiced.any():
            return self._f0
        median = np.median(self._f0[voiced])
        # A tracker's slip of an octave must not be widened too.
        octaves = np.clip(np.log2(np.where(voiced, self._f0, median) / median), -0.5, 0.5)
        return self._f0 * 2 ** (octaves * np.expm1(changes.log_range) + changes.semitones / 12)

    def _changed_power(self, changes: Changes) -> Track:
        bins = np.arange(self._power.shape[1])
        sources = np.minimum(np.rint(bins * np.exp(-changes.log_formants[:, None])).astype(int), bins[-1])
        octaves = np.log2(np.clip(bins / bins[-1] * SAMPLE_RATE / 2, *TILT_BAND) / TILT_BAND[0])
        power = np.take_along_axis(self._power, sources, axis=1) * 10 ** (
            changes.tilt[:, None] * octaves / 10
        )
        gain = 10 ** (changes.decibels / 10) * self._power.sum(axis=1) / power.sum(axis=1)
        return power * gain[:, None]
