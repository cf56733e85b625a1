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
        if matrix is None or matrix.ndim != 2:
            return None
        return self._multiply(frames, self._peaks(frames), matrix)

    def _convolution(self, signal: Any, weight: Any, bias: Any = None) -> ir.Value | None:
        kernel = _stored(weight)  # (outputs, channels, width)
        settings = {name: attribute.value for name, attribute in self._node.attributes.items()}
        if kernel is None or kernel.ndim != 3 or kernel.shape[1] < FEWEST_CHANNELS:
            return None
        if settings["group"] != 1 or any(settings["pads"]) or settings["dilations"][0] != 1:
            return None
        _, channels, width = kernel.shape
        # This changes nothing, but stops ONNX Runtime from moving a transposition to where it is slow.
        frames = self._op("Reshape", self._time_first(signal), [-1, channels])
        beyond = self._op("Sub", self._op("Squeeze", self._op("Shape", frames, end=1)), width - 1)
        starts = self._op("Range", 0, beyond, settings["strides"][0])
        taps = self._op("Add", self._op("Unsqueeze", starts, [1]), np.arange(width))  # (time', width)

        def windows(values: ir.Value, size: int) -> ir.Value:
            return self._op("Reshape", self._op("Gather", values, taps), [1, -1, width * size])

        peaks = self._peaks(windows(self._peaks(frames), 1))  # a frame lies in several windows
        matrix = kernel.transpose(0, 2, 1).reshape(len(kernel), -1)
        result = self._multiply(windows(frames, channels), peaks, matrix)
        # For a layer without a bias, torch exports one that expands a zero.
        if bias is not None and not ((made := bias.producer()) and made.op_type == "Expand"):
            result = self._op("Add", result, bias)
        return self._op("Transpose", result, perm=[0, 2, 1])

    def _time_first(self, signal: Any) -> ir.Value:
        """(1, channels, time) to (1, time, channels). Between two convolutions, nothing need be turned."""
        activation = signal.producer()
        turn = activation.inputs[0].producer() if activation and activation.op_type == "Gelu" else None
        if turn and turn.op_type == "Transpose" and tuple(turn.attributes["perm"].value) == (0, 2, 1):
            return self._op("Gelu", turn.inputs[0], **{n: a.value for n, a in activation.attributes.items()})
        return self._op("Transpose", signal, perm=[0, 2, 1])

    def _peaks(self, frames: ir.Value) -> ir.Value:
        return self._op("Max", self._op("ReduceMax", self._op("Abs", frames), [-1]), np.float32(1e-9))

    def _multiply(self, frames: ir.Value, peaks: ir.Value, matrix: np.ndarray) -> ir.Value:
        """frames (..., inputs) times matrix (outputs, inputs), transposed."""
        scales = weight_scales(matrix)

        def round_weights() -> ir.TensorProtocol:
            return ir.tensor(np.ascontiguousarray(np.round(matrix / scales[:, None]).astype(np.int8).T))

        weights = ir.LazyTensor(round_weights, ir.DataType.INT8, ir.Shape(matrix.shape[::-1]))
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
