"""A folder of CTC posteriors: computed once, then read by the search and by the aligner."""

import logging
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicefix.asr.model import INFO_FILE, PROCESSOR_FOLDER, ModelInfo, Posteriors, fetch_model
from voicefix.corpus.audio import UnreadableAudio, load_samples
from voicefix.corpus.turn import Audio, Turn
from voicefix.device import choose_device
from voicefix.errors import InputError
from voicefix.files import write_lines
from voicefix.parallel import parallel_map, threads_per_job

log = logging.getLogger(__name__)


class PosteriorStore:
    """One file of float16 arrays for each sound, named by the sound's digest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.info = ModelInfo.read(folder)

    @classmethod
    def create(cls, folder: Path, model_folder: Path) -> PosteriorStore:
        shutil.copytree(model_folder / PROCESSOR_FOLDER, folder / PROCESSOR_FOLDER)
        shutil.copyfile(model_folder / INFO_FILE, folder / INFO_FILE)
        store = cls(folder)
        write_lines(folder / "frame_shift", [str(store.info.frame_shift)])
        return store

    @classmethod
    def find(cls, folder: Path) -> PosteriorStore | None:
        """None for a corpus that gave the recogniser nothing to do."""
        return cls(folder) if (folder / INFO_FILE).exists() else None

    def path(self, digest: str) -> Path:
        return self.folder / f"{digest}.npz"

    def save(self, digest: str, posteriors: Posteriors) -> None:
        arrays = {name: a.astype(np.float16) for name, a in posteriors._asdict().items() if a is not None}
        np.savez(self.path(digest), **arrays)

    def load(self, audio: Audio) -> Posteriors:
        """No frames if the sound was unreadable."""
        path = self.path(audio.digest)
        if not path.exists():
            raise InputError(
                f"{self.folder} has no posteriors for {audio.recording['id']}; start from --stage 1"
            )
        with np.load(path) as arrays:
            return Posteriors(**{name: array.astype(np.float32) for name, array in arrays.items()})


def has_posteriors(turn: Turn, store: PosteriorStore | None) -> bool:
    return bool(store and turn.audio and store.path(turn.audio.digest).exists())


def token_posteriors(turn: Turn, store: PosteriorStore | None) -> NDArray[np.float32] | None:
    """None for a turn that this store's recogniser did not decode."""
    return store.load(turn.audio).tokens if store and turn.audio and has_posteriors(turn, store) else None


def compute_posteriors(
    turns: Sequence[Turn],
    output: Path,
    name: str,
    precision: str,
    device: str,
    jobs: int,
    reuse: Sequence[Path],
) -> None:
    """Fill `output`. What a folder in `reuse` holds from the same model is taken from there."""
    device = choose_device(device)
    if device == "cuda":
        precision, jobs = "float32", 1
    model_folder = fetch_model(name, precision)
    store = PosteriorStore.create(output, model_folder)
    earlier = [other for other in map(PosteriorStore.find, reuse) if other and other.info == store.info]
    sounds = {turn.audio.digest: turn.audio for turn in turns if turn.audio}
    pending = [audio for digest, audio in sounds.items() if not _borrow(digest, earlier, store)]
    if len(pending) < len(sounds):
        log.info("the posteriors of %d of %d recordings are reused", len(sounds) - len(pending), len(sounds))
    worker = partial(_Computer, model_folder, store, threads_per_job(jobs), device)
    for audio, fault in zip(pending, parallel_map(worker, pending, jobs, "recognising"), strict=True):
        if fault:
            log.warning("turn %s counts as empty: %s", audio.recording["id"], fault)


def _borrow(digest: str, earlier: Sequence[PosteriorStore], store: PosteriorStore) -> bool:
    source = next((other.path(digest) for other in earlier if other.path(digest).exists()), None)
    if source:
        # A link would alter the original's change time, and so make it look touched.
        shutil.copyfile(source, store.path(digest))
    return source is not None


class _Computer:
    def __init__(self, model_folder: Path, store: PosteriorStore, threads: int, device: str) -> None:
        from voicefix.asr.recogniser import Recogniser  # only workers pay for importing torch

        self._recogniser = Recogniser(model_folder, threads, device)
        self._store = store

    def __call__(self, audio: Audio) -> str | None:
        info = self._store.info
        try:
            samples = load_samples(audio, info.sample_rate)
        except UnreadableAudio as fault:
            self._store.save(audio.digest, Posteriors(np.empty((0, len(info.pieces)), np.float32)))
            return str(fault)
        self._store.save(audio.digest, self._recogniser(samples))
        return None
