"""Store `final`'s network as int8 ONNX, and read it back to train it further."""

import logging
import warnings
from dataclasses import asdict
from pathlib import Path

import onnx_ir as ir
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass

from voicefix.asr.quantise import quantise
from voicefix.files import write_json, write_lines
from voicefix.steer.encoder import Encoder, Shape
from voicefix.steer.steerer import FORMAT, NETWORK, SETTINGS, VOCABULARY, read_pieces, read_settings
from voicefix.steer.wordpieces import MOST_TOKENS, WordPieces

SCALES = ".scales"


def write_network(folder: Path, encoder: Encoder, pieces: WordPieces) -> None:
    write_lines(folder / VOCABULARY, pieces.vocabulary)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists the optional packages that it lacks
    with warnings.catch_warnings(action="ignore"):
        model = torch.onnx.export(
            encoder,
            (torch.tensor([pieces("wake me at", "seven")]),),
            input_names=["indices"],
            dynamic_shapes=({1: torch.export.Dim("tokens", max=MOST_TOKENS)},),
            optimize=False,  # it would rename the weights
            verbose=False,
        ).model
    transposed = (node.inputs[0] for node in model.graph if node.op_type == "Transpose")
    names = [value.name for value in transposed if value.name.endswith(".weight")]
    quantise(model)
    products = (node for node in model.graph if node.op_type == "DynamicQuantizeMatMul")
    for name, node in zip(names, products, strict=True):
        node.inputs[1].name, node.inputs[2].name = name, name + SCALES
    ClearMetadataAndDocStringPass()(model)  # stack traces, which hold the paths of the checkout
    ir.save(model, folder / NETWORK)


def write_settings(folder: Path, shape: Shape, calibration: tuple[float, float]) -> None:
    write_json(folder / SETTINGS, {"format": FORMAT, "shape": asdict(shape), "calibration": calibration})


def read_network(folder: Path) -> tuple[Encoder, WordPieces]:
    encoder = Encoder(Shape(**read_settings(folder)["shape"]))
    initializers = ir.load(folder / NETWORK).graph.initializers.items()
    stored = {name: value.const_value.numpy().copy() for name, value in initializers if value.const_value}
    weights = {
        name: (stored[name] * stored[name + SCALES]).T if name + SCALES in stored else stored[name]
        for name in encoder.state_dict()
    }
    encoder.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
    return encoder, read_pieces(folder)
