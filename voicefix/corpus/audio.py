"""A turn's sound, read through Lhotse. Lhotse is imported late, since it brings torch with it."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from voicefix.corpus.turn import Audio, Turn
from voicefix.errors import InputError
from voicefix.fingerprint import file_digest

log = logging.getLogger(__name__)

SAMPLE_RATE = 16000
LONGEST_TURN_SECONDS = 60  # attention needs memory in the square of the length
BACKEND = "LibsndfileBackend"  # Lhotse's default needs the program sph2pipe for SPHERE files
LONGEST_HEADER_BYTES = 1024
Samples = NDArray[np.float32]


class UnreadableAudio(InputError):
    """The sound behind a good header is damaged. Its turn is named and kept."""


def with_audio(turn: Turn, path: Path) -> Turn:
    """Attach a file that holds the turn. If the file holds no sound, the turn is named and stays."""
    from lhotse import Recording, audio_backend

    if not path.is_file():
        raise InputError(f"there is no audio file {path}")
    digest, recording = file_digest(path), None
    with audio_backend(BACKEND):
        try:
            recording = Recording.from_file(path.absolute(), turn.id)
        except soundfile.LibsndfileError as error:
            if path.stat().st_size > LONGEST_HEADER_BYTES:
                raise InputError(f"cannot read {path} ({error.error_string}); convert it to WAV") from None
    if recording is None or recording.num_samples <= 0:
        log.warning("turn %s is kept without sound: %s is empty", turn.id, path)
        return turn
    if recording.duration > LONGEST_TURN_SECONDS:
        raise InputError(f"{path} lasts {recording.duration:.0f} s; the limit is {LONGEST_TURN_SECONDS} s")
    return replace(turn, audio=Audio(recording.to_dict(), 0.0, recording.duration, digest))


def load_samples(audio: Audio, rate: int = SAMPLE_RATE) -> Samples:
    """Mono samples at `rate`."""
    from lhotse import Recording, audio_backend

    recording = Recording.from_dict(dict(audio.recording))
    source = recording.sources[0].source
    if not Path(source).exists():
        raise InputError(f"{source} has gone since the corpus was prepared; start from --stage 0")
    try:
        with audio_backend(BACKEND):
            samples = recording.load_audio(offset=audio.offset, duration=audio.duration).mean(axis=0)
    except Exception:  # Lhotse passes on libsndfile's errors, and has several of its own
        raise UnreadableAudio(f"{source} is damaged or cut off") from None
    if not np.isfinite(samples).all():
        raise UnreadableAudio(f"{source} holds samples that are not numbers")
    return resample(samples, recording.sampling_rate, rate)


def resample(samples: Samples, rate: float, new_rate: float) -> Samples:
    return samples if rate == new_rate else soxr.resample(samples, rate, new_rate)


@dataclass(frozen=True)
class AudioFolder:
    """Where a step writes sound, and where that folder will lie once the step has published it."""

    folder: Path
    published: Path

    def save(self, turn: Turn, samples: Samples) -> tuple[Turn, Samples]:
        """Return the turn with its new file, and the samples as a reader of that file gets them."""
        path = self.folder / f"{turn.id}.wav"
        self.folder.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, samples, SAMPLE_RATE, "PCM_16")
        turn = with_audio(turn, path)
        assert turn.audio
        stored = load_samples(turn.audio)
        turn.audio.recording["sources"][0]["source"] = str(self.published / path.name)
        return turn, stored
