"""Rewrite an ONNX graph so that its linear layers and dense 1-D convolutions multiply in int8.

ONNX Runtime's own quantiser holds several copies of the weights, leaves convolutions slow, and gives all
frames one scale, which doubles wav2vec2's word errors once convolutions are included. Here each frame and
each output channel has its own scale, and weights are rounded one at a time as the file is written.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass

# AVX2 adds the products of two neighbouring inputs in 16 bits, which hold 255 * 128 and no more.
# Rounding may add 1 to the sum of their weights.
LARGEST_PAIR = 127
FEWEST_CHANNELS = 64  # a narrower convolution is cheap, and reads the raw signal
RUNTIME_DOMAIN = "com.microsoft"
TO_THE_END = 2**62


def quantise(model: ir.Model) -> None:
    model.graph.opset_imports[RUNTIME_DOMAIN] = 1
    rewriter = _Rewriter(model.graph)
    for node in list(model.graph):
        rewriter.rewrite(node)
    RemoveUnusedNodesPass()(model)


def weight_scales(matrix: np.ndarray) -> np.ndarray:
    """For each row, the finest step at which no input can overflow the sum of a pair."""
    even, odd = matrix[:, ::2], np.pad(matrix[:, 1::2], ((0, 0), (0, matrix.shape[1] % 2)))
    extremes = [np.abs(weights).max(axis=1) for weights in (even, odd, even + odd)]
    return np.maximum(np.max(extremes, axis=0), 1e-12) / LARGEST_PAIR


def _stored(value: ir.Value | None) -> np.ndarray | None:
    return value.const_value.numpy() if value is not None and value.const_value is not None else None


class _Rewriter:
    def __init__(self, graph: ir.Graph) -> None:
        self._graph = graph
        self._names = (f"int8_{number}" for number in count())

    def rewrite(self, node: ir.Node) -> None:
        self._node = node
        rules: dict[str, Callable[..., ir.Value | None]] = {"MatMul": self._linear, "Conv": self._convolution}
        rule = rules.get(node.op_type)
        if rule and (result := rule(*node.inputs)) is not None:
            node.outputs[0].replace_all_uses_with(result)
            self._graph.remove(node, safe=True)

    def _linear(self, frames: Any, weight: Any) -> ir.Value | None:
        transpose = weight.producer()  # torch stores (outputs, inputs)
        matrix = _stored(transpose.inputs[0]) if transpose and transpose.op_type == "Transpose" else None
        return self._multiply(frames, matrix) if matrix is not None and matrix.ndim == 2 else None

    def _convolution(self, signal: Any, weight: Any, bias: Any = None) -> ir.Value | None:
        kernel = _stored(weight)  # (outputs, channels, width)
        settings = {name: attribute.value for name, attribute in self._node.attributes.items()}
        if kernel is None or kernel.ndim != 3 or kernel.shape[1] < FEWEST_CHANNELS:
            return None
        if settings["group"] != 1 or any(settings["pads"]) or settings["dilations"][0] != 1:
            return None
        _, channels, width = kernel.shape
        frames = self._op("Transpose", signal, perm=[0, 2, 1])  # (1, time, channels)
        # This changes nothing, but stops ONNX Runtime from moving the transposition to where it is slow.
        frames = self._op("Reshape", frames, [1, -1, channels])
        taps = [
            self._op("Slice", frames, [tap], [tap - width + 1 or TO_THE_END], [1], list(settings["strides"]))
            for tap in range(width)
        ]
        windows = self._op("Concat", *taps, axis=2)  # (1, time', width * channels)
        result = self._multiply(windows, kernel.transpose(0, 2, 1).reshape(len(kernel), -1))
        if bias is not None:
            result = self._op("Add", result, bias)
        return self._op("Transpose", result, perm=[0, 2, 1])

    def _multiply(self, frames: ir.Value, matrix: np.ndarray) -> ir.Value:
        """frames (..., inputs) times matrix (outputs, inputs), transposed."""
        scales = weight_scales(matrix)

        def round_weights() -> ir.TensorProtocol:
            return ir.tensor(np.ascontiguousarray(np.round(matrix / scales[:, None]).astype(np.int8).T))

        weights = ir.LazyTensor(round_weights, ir.DataType.INT8, ir.Shape(matrix.shape[::-1]))
        peaks = self._op("Max", self._op("ReduceMax", self._op("Abs", frames), [-1]), np.float32(1e-9))
        levelled = self._op("Div", frames, peaks)
        product = self._op("DynamicQuantizeMatMul", levelled, weights, scales, domain=RUNTIME_DOMAIN)
        return self._op("Mul", product, peaks)

    def _op(self, kind: str, *inputs: Any, domain: str = "", **attributes: Any) -> ir.Value:
        values = [item if isinstance(item, ir.Value) else self._constant(item) for item in inputs]
        node = ir.node(kind, values, attributes, domain=domain, name=next(self._names))
        node.outputs[0].name = next(self._names)
        self._graph.insert_before(self._node, node)
        return node.outputs[0]

    def _constant(self, data: Any) -> ir.Value:
        tensor = data if isinstance(data, ir.LazyTensor) else ir.tensor(np.asarray(data))
        value = ir.Value(name=next(self._names), const_value=tensor)
        self._graph.register_initializer(value)
        return value
