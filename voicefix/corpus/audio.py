"""A turn's sound. It is read with libsndfile, and described as Lhotse describes a recording."""

import io
import logging
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from voicefix.corpus.turn import Audio, Turn
from voicefix.errors import InputError
from voicefix.fingerprint import file_digest, text_digest

log = logging.getLogger(__name__)

SAMPLE_RATE = 16000
LONGEST_TURN_SECONDS = 60  # attention needs memory in the square of the length
OVERSHOOT_SECONDS = 0.5  # how far a segment may end past its recording, as in Kaldi
LONGEST_HEADER_BYTES = 1024
Samples = NDArray[np.float32]


class UnreadableAudio(InputError):
    """The sound behind a good header is damaged. Its turn is named and kept."""


@dataclass(frozen=True)
class Span:
    """The part of a file that holds a turn."""

    start: float = 0.0
    end: float | None = None
    channel: int | None = None


WHOLE = Span()


@dataclass(frozen=True)
class SoundFile:
    path: Path
    rate: int
    frames: int
    channels: int
    digest: str

    @classmethod
    def inspect(cls, path: Path) -> SoundFile | None:
        """None if the file holds no sound."""
        if not path.is_file():
            raise InputError(f"there is no audio file {path}")
        status = path.stat()
        return cls._inspect(path.absolute(), (status.st_ino, status.st_size, status.st_ctime_ns), path)

    @classmethod
    @lru_cache(64)  # a resolver is sent turn after turn of one long recording
    def _inspect(cls, absolute: Path, _version: tuple[int, ...], path: Path) -> SoundFile | None:
        try:
            with _open(path) as file:
                # Without a header that says so, libsndfile guesses an MP3's length from its size.
                frames = _count_frames(file) if file.format == "MP3" else file.frames
                found = cls(absolute, file.samplerate, frames, file.channels, file_digest(path))
        except soundfile.LibsndfileError as error:
            if path.stat().st_size > LONGEST_HEADER_BYTES:
                raise InputError(f"cannot read {path} ({error.error_string}); convert it to WAV") from None
            return None
        return found if found.frames > 0 else None

    def cut(self, name: str, span: Span) -> Audio:
        """`name` is the recording's."""
        length = self.frames / self.rate
        end = length if span.end is None else span.end
        if span.start >= length or end > length + OVERSHOOT_SECONDS:
            raise InputError(f"{self.path} lasts {length:.2f} s, and the turn is at {span.start} to {end} s")
        if (span.channel or 0) >= self.channels:
            raise InputError(f"{self.path} has no channel {span.channel}; they count from 0")
        first, last = round(span.start * self.rate), min(round(end * self.rate), self.frames)
        if last <= first:
            raise InputError(f"the turn's audio ends ({end}) no later than it starts ({span.start})")
        if (seconds := (last - first) / self.rate) > LONGEST_TURN_SECONDS:
            raise InputError(
                f"the turn lasts {seconds:.0f} s in {self.path}; the limit is {LONGEST_TURN_SECONDS} s"
            )
        part = (first, last, span.channel if self.channels > 1 else None)
        digest = self.digest if part == (0, self.frames, None) else text_digest((self.digest, *part))
        return Audio(self._recording(name), first / self.rate, seconds, digest, part[2])

    def _recording(self, name: str) -> dict[str, Any]:
        channels = [*range(self.channels)]
        return {
            "id": name,
            "sources": [{"type": "file", "channels": channels, "source": str(self.path)}],
            "sampling_rate": self.rate,
            "num_samples": self.frames,
            "duration": self.frames / self.rate,
            "channel_ids": channels,
        }


def with_audio(turn: Turn, path: Path, span: Span = WHOLE) -> Turn:
    """Attach a file that holds the turn. If the file holds no sound, the turn is named and stays."""
    if file := SoundFile.inspect(path):
        return replace(turn, audio=file.cut(turn.id, span))
    log.warning("turn %s is kept without sound: %s is empty", turn.id, path)
    return turn


def load_samples(audio: Audio, rate: int = SAMPLE_RATE) -> Samples:
    """Mono samples at `rate`."""
    if not Path(audio.path).exists():
        raise InputError(f"{audio.path} has gone since the corpus was prepared; start from --stage 0")
    own_rate = audio.recording["sampling_rate"]
    count = round(audio.duration * own_rate)
    try:
        with _open(Path(audio.path)) as file:
            if audio.offset:
                file.seek(round(audio.offset * own_rate))
            channels = file.read(count, "float32", always_2d=True).T
    except soundfile.LibsndfileError:
        channels = np.empty((0, 0), np.float32)
    if not channels.size or count - channels.shape[1] > OVERSHOOT_SECONDS * own_rate:
        raise UnreadableAudio(f"{audio.path} is damaged or cut off")
    samples = channels.mean(axis=0) if audio.channel is None else channels[audio.channel]
    if not np.isfinite(samples).all():
        raise UnreadableAudio(f"{audio.path} holds samples that are not numbers")
    return resample(np.pad(samples, (0, count - len(samples))), own_rate, rate)


def _open(path: Path) -> soundfile.SoundFile:
    file = soundfile.SoundFile(path)
    if file.frames or file.format not in ("WAV", "WAVEX"):
        return file
    # A recorder that streams leaves the length at 0. libsndfile reads to the end if it is the largest.
    file.close()
    return soundfile.SoundFile(
        io.BytesIO(path.read_bytes().replace(b"data\0\0\0\0", b"data\xff\xff\xff\xff", 1))
    )


def _count_frames(file: soundfile.SoundFile) -> int:
    return sum(iter(lambda: len(file.read(1 << 20, "int16")), 0))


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
