"""A turn's sound, read through Lhotse. Lhotse is imported late, since it brings torch with it."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from voicefix.corpus.turn import Audio, Turn
from voicefix.errors import InputError
from voicefix.fingerprint import file_digest

log = logging.getLogger(__name__)

SAMPLE_RATE = 16000
LONGEST_TURN_SECONDS = 60  # attention needs memory in the square of the length
Samples = NDArray[np.float32]


class UnreadableAudio(InputError):
    """The sound behind a good header is damaged. Its turn is named and kept."""


def with_audio(turn: Turn, path: Path) -> Turn:
    """Attach a file that holds the turn. If it cannot be read, the turn is named and stays, without sound."""
    from lhotse import Recording

    if not path.is_file():
        raise InputError(f"there is no audio file {path}")
    digest = file_digest(path)
    try:
        recording = Recording.from_file(path.absolute(), turn.id)
    except Exception:  # each of Lhotse's back ends has its own exceptions
        recording = None
    if recording is None or recording.num_samples <= 0:
        log.warning("turn %s is kept without sound: %s is empty or not audio", turn.id, path)
        return turn
    if recording.duration > LONGEST_TURN_SECONDS:
        raise InputError(f"{path} lasts {recording.duration:.0f} s; a turn's limit is {LONGEST_TURN_SECONDS} s")
    return replace(turn, audio=Audio(recording.to_dict(), 0.0, recording.duration, digest))


def load_samples(audio: Audio, rate: int = SAMPLE_RATE) -> Samples:
    """Mono samples at `rate`."""
    from lhotse import Recording

    recording = Recording.from_dict(dict(audio.recording))
    source = recording.sources[0].source
    if not Path(source).exists():
        raise InputError(f"{source} has gone since the corpus was prepared; start from --stage 0")
    try:
        samples = recording.load_audio(offset=audio.offset, duration=audio.duration).mean(axis=0)
    except Exception:
        raise UnreadableAudio(f"{source} is damaged or cut off") from None
    if not np.isfinite(samples).all():
        raise UnreadableAudio(f"{source} holds samples that are not numbers")
    return resample(samples, recording.sampling_rate, rate)


def resample(samples: Samples, rate: float, new_rate: float) -> Samples:
    return samples if rate == new_rate else soxr.resample(samples, rate, new_rate)
