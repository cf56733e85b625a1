"""What lies between a mouth and a file: room noise and gain."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from voicefix.corpus.audio import Samples

PEAK_DB = (-20.0, -3.0)  # of full scale
SNR_DRIFT_DB = 3.0  # standard deviation between the takes in one room


@dataclass(frozen=True)
class Room:
    snr: float  # dB
    darkness: float  # the noise filter's pole: 0 gives a hiss, and near 1 a rumble

    @classmethod
    def draw(cls, random: np.random.Generator, snr: tuple[float, float]) -> Room:
        return cls(random.uniform(*snr), random.uniform(0.0, 0.98))

    def record(self, samples: Samples, random: np.random.Generator) -> Samples:
        noise = lfilter([1.0], [1.0, -self.darkness], random.standard_normal(len(samples)))
        snr = random.normal(self.snr, SNR_DRIFT_DB)
        mixed = samples + noise * samples.std() / noise.std() / 10 ** (snr / 20)
        peak = 10 ** (random.uniform(*PEAK_DB) / 20)
        return (mixed * peak / max(np.abs(mixed).max(), 1e-9)).astype(np.float32)
