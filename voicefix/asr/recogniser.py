"""Run a CTC model: in int8 with ONNX Runtime, or with torch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from transformers import AutoFeatureExtractor

from voicefix.asr.model import MIXED, ONNX_FILE, PROCESSOR_FOLDER, ModelInfo, Posteriors
from voicefix.corpus.audio import Samples

SHORTEST_SECONDS = 0.25  # shorter input is padded, since convolutions need some length
LOWEST_OUTPUT = -100.0  # keeps the log of zero finite

# For each sound, the fields of Posteriors as batches of one.
Network = Callable[[Sequence[Samples]], Sequence[Sequence[NDArray[np.float32]]]]


class Recogniser:
    def __init__(
        self, folder: Path, threads: int = 1, device: str = "cpu", info: ModelInfo | None = None
    ) -> None:
        """`folder` comes from `fetch_model`."""
        self.info = info or ModelInfo.read(folder)
        extractor = AutoFeatureExtractor.from_pretrained(folder / PROCESSOR_FOLDER)
        self._network: Network
        if self.info.precision == "int8":
            torch.set_num_threads(1)  # its idle threads would spin on the cores that ONNX Runtime needs
            self._network = _onnx_network(folder / ONNX_FILE, extractor, threads)
        else:
            from voicefix.asr.batches import BatchedNetwork  # transformers' models take seconds to import

            torch.set_num_threads(threads)
            self._network = BatchedNetwork(self.info.name, extractor, device, self.info.precision == MIXED)

    def __call__(self, samples: Samples) -> Posteriors:
        return self.hear_all([samples])[0]

    def hear_all(self, sounds: Sequence[Samples]) -> list[Posteriors]:
        """Rounded as they are stored, so that fresh and stored ones decode alike."""
        shortest = int(SHORTEST_SECONDS * self.info.sample_rate)
        found = self._network([np.pad(own, (0, max(0, shortest - len(own)))) for own in sounds])
        return [
            Posteriors(*(np.maximum(o[0], LOWEST_OUTPUT).astype(np.float16).astype(np.float32) for o in own))
            for own in found
        ]


def onnx_session(path: Path | str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _onnx_network(path: Path, extractor: Any, threads: int) -> Network:
    session = onnx_session(path, threads)
    names = [value.name for value in session.get_inputs()]

    def run(samples: Samples) -> Sequence[NDArray[np.float32]]:
        inputs = extractor(samples, sampling_rate=extractor.sampling_rate, return_tensors="pt")
        return session.run(None, {name: inputs[name].numpy() for name in names})

    return lambda sounds: [*map(run, sounds)]
