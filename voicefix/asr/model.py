"""Find a Hugging Face CTC model, and describe what its output means."""

import logging
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from voicefix.errors import InputError
from voicefix.files import read_json, write_json
from voicefix.fingerprint import FileSet, file_digest, text_digest
from voicefix.parallel import call_in_process

log = logging.getLogger(__name__)

INFO_FILE = "recogniser.json"
ONNX_FILE = "int8.onnx"
PROCESSOR_FOLDER = "processor"
MIXED = "bfloat16"  # what stands in for int8 on a GPU
EXPORTER_FILES = ("export.py", "quantise.py", "network.py", "phone_head.py", "phone_head.safetensors")


class Posteriors(NamedTuple):
    """What the recogniser gives for one sound."""

    tokens: NDArray[np.float32]  # (frames, tokens): natural logs
    phones: NDArray[np.float32] | None = None  # (10 ms frames, phone states): natural logs
    summary: NDArray[np.float32] | None = None  # the mean and deviation of a hidden layer, over the speech


@dataclass(frozen=True)
class ModelInfo:
    name: str
    revision: str
    precision: str
    sample_rate: int
    frame_shift: float  # seconds
    blank: int
    pieces: list[str]  # each token's text; a space marks a word boundary, and special tokens are empty
    phone_head: str | None = None  # the digest of its weights, if the model also gives phone posteriors

    @classmethod
    def read(cls, folder: Path) -> ModelInfo:
        return cls(**read_json(folder / INFO_FILE))

    def write(self, folder: Path) -> None:
        write_json(folder / INFO_FILE, asdict(self))


@dataclass(frozen=True)
class ExportJob:
    name: str
    revision: str
    precision: str
    folder: Path


def fetch_model(name: str, precision: str = "int8") -> Path:
    """Return a folder that a Recogniser can load. It is made once, and kept in Hugging Face's cache."""
    from huggingface_hub import cached_assets_path

    revision = _revision(name)
    exporter = [file_digest(Path(__file__).with_name(file)) for file in EXPORTER_FILES]
    cache = cached_assets_path("voicefix", namespace=Path(name).name or "local")
    folder = cache / text_digest([name, revision, precision, exporter])
    with FileLock(cache / ".lock"):
        if not folder.exists():
            log.info("fetching %s and preparing it for %s; this happens once", name, precision)
            partial = cache / ".partial"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            # Two processes in turn, so that the float and the int8 weights are never in memory together.
            call_in_process(_export, ExportJob(name, revision, precision, partial))
            call_in_process(_verify, partial)
            partial.rename(folder)
    if ModelInfo.read(folder).precision != precision:
        log.warning("%s does not convert to %s, so it runs in float32, which is slower", name, precision)
    return folder


def _revision(name: str) -> str:
    from huggingface_hub import hf_hub_download

    if Path(name).is_dir():
        return FileSet([Path(name)]).content
    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    except Exception as error:  # the hub's errors share no base class
        raise InputError(
            f"the model {name} is not a folder, and Hugging Face does not serve it ({type(error).__name__});"
            " check the name and the network"
        ) from error


def _export(job: ExportJob) -> None:
    from voicefix.asr.export import export

    export(job)


def _verify(folder: Path) -> None:
    from voicefix.asr.export import verify

    verify(folder)
