"""Speak text with Piper. Resampling a voice makes further speakers of it, higher or lower."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper_tts import PiperConfig, PiperVoice, SynthesisConfig

from voicefix.asr.recogniser import onnx_session
from voicefix.corpus.audio import SAMPLE_RATE, Samples, resample
from voicefix.errors import InputError
from voicefix.files import read_json

REPOSITORY = "rhasspy/piper-voices"
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}


@dataclass(frozen=True)
class Speaker:
    voice: str
    warp: float  # scales pitch and formants

    @property
    def name(self) -> str:
        return f"{self.voice}{round(100 * self.warp):03d}"


def fetch_voice(name: str) -> tuple[Path, Path]:
    """The voice's network and its settings."""
    try:
        network, settings = (
            hf_hub_download(REPOSITORY, VOICES[name] + end) for end in (".onnx", ".onnx.json")
        )
    except Exception as error:  # the hub's errors share no base class
        raise InputError(
            f"cannot fetch the voice {name} from {REPOSITORY} ({type(error).__name__}); check the network"
        ) from error
    return Path(network), Path(settings)


def speak(text: str, speaker: Speaker, slowness: float = 1.0) -> Samples:
    voice = _load(speaker.voice)
    # Piper's own noise cannot be seeded, so it is off.
    config = SynthesisConfig(length_scale=slowness * speaker.warp, noise_scale=0.0, noise_w_scale=0.0)
    samples = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(f"{text}.", config)])
    return resample(samples, voice.config.sample_rate * speaker.warp, SAMPLE_RATE)


@cache
def _load(name: str) -> PiperVoice:
    network, settings = fetch_voice(name)
    # One thread, so that the sound cannot depend on the number of jobs.
    return PiperVoice(onnx_session(network, threads=1), PiperConfig.from_dict(read_json(settings)))
