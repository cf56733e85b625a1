"""Run a CTC model on one turn at a time: wav2vec2 takes no attention mask, so padding would change it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from transformers import AutoFeatureExtractor

from voicefix.asr.model import ONNX_FILE, PROCESSOR_FOLDER, ModelInfo, Posteriors
from voicefix.corpus.audio import Samples

SHORTEST_SECONDS = 0.25  # shorter input is padded, since convolutions need some length
LOWEST_OUTPUT = -100.0  # keeps the log of zero finite

Network = Callable[[dict[str, Any]], Sequence[NDArray[np.float32]]]


class Recogniser:
    def __init__(
        self, folder: Path, threads: int = 1, device: str = "cpu", info: ModelInfo | None = None
    ) -> None:
        """`folder` comes from `fetch_model`."""
        self.info = info or ModelInfo.read(folder)
        self._extractor = AutoFeatureExtractor.from_pretrained(folder / PROCESSOR_FOLDER)
        if self.info.precision == "int8":
            torch.set_num_threads(1)  # its idle threads would spin on the cores that ONNX Runtime needs
            self._network = _onnx_network(folder / ONNX_FILE, threads)
        else:
            torch.set_num_threads(threads)
            self._network = _torch_network(self.info.name, device)

    def __call__(self, samples: Samples) -> Posteriors:
        """Rounded as they are stored, so that fresh and stored ones decode alike."""
        rate = self.info.sample_rate
        samples = np.pad(samples, (0, max(0, int(SHORTEST_SECONDS * rate) - len(samples))))
        inputs = self._extractor(samples, sampling_rate=rate, return_tensors="pt")
        outputs = (np.maximum(output[0], LOWEST_OUTPUT) for output in self._network(dict(inputs)))
        return Posteriors(*(output.astype(np.float16).astype(np.float32) for output in outputs))


def onnx_session(path: Path | str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _onnx_network(path: Path, threads: int) -> Network:
    session = onnx_session(path, threads)
    names = [value.name for value in session.get_inputs()]
    return lambda inputs: session.run(None, {name: inputs[name].numpy() for name in names})


def _torch_network(name: str, device: str) -> Network:
    from voicefix.asr.network import AcousticNetwork  # transformers' models take seconds to import

    network = AcousticNetwork(name).to(device)

    @torch.inference_mode()
    def run(inputs: dict[str, Any]) -> list[NDArray[np.float32]]:
        return [output.cpu().numpy() for output in network({k: v.to(device) for k, v in inputs.items()})]

    return run
