"""A folder of CTC posteriors: computed once, then read by the search and by the aligner."""

import io
import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicefix.asr.model import INFO_FILE, MIXED, PROCESSOR_FOLDER, ModelInfo, Posteriors, fetch_model
from voicefix.corpus.audio import UnreadableAudio, load_samples
from voicefix.corpus.turn import Audio, Turn
from voicefix.device import choose_device
from voicefix.errors import InputError
from voicefix.files import write_lines
from voicefix.jobs.shards import ITEMS_A_SHARD, Shards
from voicefix.parallel import own_threads

log = logging.getLogger(__name__)

SOUNDS_A_GPU_SHARD = 256  # batches are made within a shard


class PosteriorStore:
    """One file of float16 arrays for each sound, named by the sound's digest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.info = ModelInfo.read(folder)

    @classmethod
    def create(cls, folder: Path, model_folder: Path, info: ModelInfo | None = None) -> PosteriorStore:
        shutil.copytree(model_folder / PROCESSOR_FOLDER, folder / PROCESSOR_FOLDER)
        (info or ModelInfo.read(model_folder)).write(folder)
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
        self.path(digest).write_bytes(_packed(posteriors))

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
    shards: Shards,
    reuse: Sequence[Path],
) -> None:
    """Fill `output`. What a folder in `reuse` holds from the same model is taken from there."""
    if shards.cluster:
        device = "cuda" if shards.cluster.resources.gpus else "cpu"
    elif (device := choose_device(device)) == "cuda":
        shards = replace(shards, jobs=1)
    model_folder = fetch_model(name, "float32" if device == "cuda" else precision)
    info = ModelInfo.read(model_folder)
    if device == "cuda" and precision == "int8":
        info = replace(info, precision=MIXED)
    store = PosteriorStore.create(output, model_folder, info)
    earlier = [other for other in map(PosteriorStore.find, reuse) if other and other.info == store.info]
    sounds = {turn.audio.digest: turn.audio for turn in turns if turn.audio}
    pending = [audio for digest, audio in sounds.items() if not _borrow(digest, earlier, store)]
    if len(pending) < len(sounds):
        log.info("the posteriors of %d of %d recordings are reused", len(sounds) - len(pending), len(sounds))
    worker = partial(_Computer, model_folder, info, device)
    size = SOUNDS_A_GPU_SHARD if device == "cuda" else ITEMS_A_SHARD
    results = shards.map_batches(worker, pending, f"recognising in {info.precision}", size)
    for audio, (packed, fault) in zip(pending, results, strict=True):
        store.path(audio.digest).write_bytes(packed)
        if fault:
            log.warning("turn %s counts as empty: %s", audio.recording["id"], fault)


def _packed(posteriors: Posteriors) -> bytes:
    arrays = {name: a.astype(np.float16) for name, a in posteriors._asdict().items() if a is not None}
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def _borrow(digest: str, earlier: Sequence[PosteriorStore], store: PosteriorStore) -> bool:
    source = next((other.path(digest) for other in earlier if other.path(digest).exists()), None)
    if source:
        # A link would alter the original's change time, and so make it look touched.
        shutil.copyfile(source, store.path(digest))
    return source is not None


class _Computer:
    def __init__(self, model_folder: Path, info: ModelInfo, device: str) -> None:
        from voicefix.asr.recogniser import Recogniser  # only workers pay for importing torch

        self._recogniser = Recogniser(model_folder, own_threads(), device, info)

    def __call__(self, shard: Sequence[Audio]) -> list[tuple[bytes, str | None]]:
        """Each sound's file, and what kept it from being read."""
        info, sounds, faults = self._recogniser.info, {}, {}
        for audio in shard:
            try:
                sounds[audio.digest] = load_samples(audio, info.sample_rate)
            except UnreadableAudio as fault:
                faults[audio.digest] = str(fault)
        heard = dict(zip(sounds, self._recogniser.hear_all([*sounds.values()]), strict=True))
        nothing = Posteriors(np.empty((0, len(info.pieces)), np.float32))
        return [(_packed(heard.get(audio.digest, nothing)), faults.get(audio.digest)) for audio in shard]
