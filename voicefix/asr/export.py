"""Turn a transformers CTC model into an int8 ONNX one, and check that the two agree."""

import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx_ir
import torch
from transformers import AutoFeatureExtractor, AutoTokenizer

from voicefix.asr.model import ONNX_FILE, PROCESSOR_FOLDER, ExportJob, ModelInfo
from voicefix.asr.network import AcousticNetwork
from voicefix.asr.phone_head import WEIGHTS
from voicefix.asr.quantise import quantise
from voicefix.asr.recogniser import Recogniser
from voicefix.errors import InputError
from voicefix.fingerprint import file_digest

TRACE_SECONDS = 2.0
CHECK_SECONDS = 5.2  # 3.2 s longer: a whole number of frames of any usual length
CHECK_FILE = "check.npy"
MOST_PROBABILITY_MOVED = 0.2  # a frame, on average; rounding moves a few hundredths, a wrong graph most of it


def export(job: ExportJob) -> None:
    try:
        extractor = AutoFeatureExtractor.from_pretrained(job.name)
        tokenizer = AutoTokenizer.from_pretrained(job.name)
        # Eager attention, since Parakeet's fused attention does not export.
        network = AcousticNetwork(job.name, attention="eager")
    except (OSError, ValueError, TypeError, ImportError) as error:
        cause = str(error).strip().splitlines()[0][:200]
        raise InputError(f"{job.name} does not load as a CTC model: {cause}") from error
    extractor.save_pretrained(job.folder / PROCESSOR_FOLDER)
    tokenizer.save_pretrained(job.folder / PROCESSOR_FOLDER)

    rate = extractor.sampling_rate
    short, long = (
        dict(extractor(_probe(seconds, rate), sampling_rate=rate, return_tensors="pt"))
        for seconds in (TRACE_SECONDS, CHECK_SECONDS)
    )
    with torch.no_grad():
        short_frames, expected = network(short)[0].shape[1], network(long)[0][0].numpy()
    frame_shift = round((CHECK_SECONDS - TRACE_SECONDS) / (len(expected) - short_frames), 3)
    blank = network.model.config.pad_token_id  # transformers' CTC loss takes this token as the blank
    pieces = _pieces(tokenizer, expected.shape[1], blank)
    head = file_digest(WEIGHTS) if network.phone_head else None
    ModelInfo(job.name, job.revision, "float32", rate, frame_shift, blank, pieces, head).write(job.folder)
    if job.precision == "int8":
        np.save(job.folder / CHECK_FILE, expected)
        try:
            _write_onnx(network, short, job.folder / ONNX_FILE)
        except torch.onnx.OnnxExporterError:
            traceback.print_exc()


def verify(folder: Path) -> None:
    """Switch the folder to int8 if, at a length that it was not traced with, it follows the original."""
    if not (folder / ONNX_FILE).exists():
        return
    info = replace(ModelInfo.read(folder), precision="int8")
    expected = np.load(folder / CHECK_FILE)
    try:
        found = Recogniser(folder, info=info)(_probe(CHECK_SECONDS, info.sample_rate)).tokens
        moved = np.abs(np.exp(found) - np.exp(expected)).sum(axis=1).mean() / 2
    except Exception:  # ONNX Runtime's errors share no base class
        traceback.print_exc()
        return
    print(f"int8 moves {moved:.3f} of a frame's probability")
    if moved <= MOST_PROBABILITY_MOVED:
        info.write(folder)


def _write_onnx(network: AcousticNetwork, inputs: dict[str, torch.Tensor], path: Path) -> None:
    program = torch.onnx.export(
        network,
        kwargs={"inputs": inputs},
        input_names=list(inputs),
        dynamic_shapes=({name: {1: torch.export.Dim.DYNAMIC} for name in inputs},),
        optimize=False,  # folding constants would copy every weight; ONNX Runtime optimises on loading
        verbose=False,
    )
    quantise(program.model)
    onnx_ir.save(program.model, path, external_data=f"{path.name}.data")


def _probe(seconds: float, rate: int) -> np.ndarray:
    """Noise in bursts at about the pace of syllables."""
    time = np.arange(round(seconds * rate)) / rate
    noise = np.random.default_rng(0).normal(0, 0.1, len(time))
    return (noise * np.sin(12 * time) ** 2).astype(np.float32)


def _pieces(tokenizer: Any, count: int, blank: int) -> list[str]:
    delimiter = getattr(tokenizer, "word_delimiter_token", None)
    special = {None, *tokenizer.all_special_tokens}
    pieces = []
    for index, token in enumerate(tokenizer.convert_ids_to_tokens(list(range(count)))):
        if token is not None and token == delimiter:
            pieces.append(" ")
        elif index == blank or token in special:
            pieces.append("")
        else:
            pieces.append(token.replace("▁", " ").replace("Ġ", " "))
    return pieces
