"""A recurrent decoder that at each step writes a word of its vocabulary, or copies one that it has read.

It is written over the few operations that torch and NumPy share, so it trains in one and serves in the other.
A shape's leading `...` is the batch in training, and the members of an ensemble in serving.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from voicefix.corrector.reading import MEASURES, UNKNOWN

Array = Any  # of either library
HEADS = 2  # that read the entries; one more points at the entry to copy
MASKED = -1e4


@dataclass(frozen=True)
class Operations:
    tanh: Callable[[Array], Array]
    sigmoid: Callable[[Array], Array]
    softmax: Callable[[Array], Array]  # this and `join` work along the last axis
    join: Callable[[list[Array]], Array]
    rows: Callable[[Array, Array], Array]  # of a table, by their numbers
    drop: Callable[[Array], Array] = lambda values: values


@dataclass(frozen=True)
class Memory:
    entries: Array  # (..., 3, entries): word numbers
    vectors: Array  # (..., entries, width)
    mask: Array  # (..., 1, entries): 0, or MASKED for padding
    summary: Array  # (..., 1, width)
    drive: Array  # (..., 1, 3 * width): the summary's share of each step's gates


def weight_shapes(words: int, cues: int, width: int) -> dict[str, tuple[int, int]]:
    tables = dict.fromkeys(("before", "word", "after"), (words, width)) | {"cue": (cues, width)}
    layers = {
        "measures": (MEASURES, width),
        "entry": (width, width),
        "summary": (2 * width, width),
        "drive": (width, 3 * width),
        "input": (width, 3 * width),
        "recurrent": (width, 3 * width),
        "ask": (width, (HEADS + 1) * (width + 2)),
        "mix": ((HEADS + 2) * width, width),
        "point": (width, width),
        "write": (width, words),
    }
    return tables | layers | {f"{name}_bias": (1, shape[1]) for name, shape in layers.items()}


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Array]
    do: Operations

    def encode(self, entries: Array, measures: Array, present: Array, bag: Array) -> Memory:
        """`present` is (..., 1, entries), and `bag` (..., 1, width) is the sum of the cues' rows."""
        do = self.do
        vectors = self._layer("measures", measures)
        for side, name in enumerate(("before", "word", "after")):
            vectors = vectors + self._embed(name, entries[..., side, :])
        vectors = vectors + self._layer("entry", vectors.clip(min=0))
        pooled = (present * measures[..., None, :, 0]) @ vectors / 10
        summary = do.drop(do.tanh(self._layer("summary", do.drop(do.join([bag, pooled])))))
        return Memory(entries, vectors, MASKED * (1 - present), summary, self._layer("drive", summary))

    def listen(self, memory: Memory, words: Array) -> Array:
        """The part of the gates that needs no state: (..., positions, 3 * width)."""
        return self._layer("input", self.do.drop(self._embed("word", words))) + memory.drive

    def advance(self, states: Array, heard: Array) -> Array:
        """One step of a gated recurrent unit. `heard` is from `listen`."""
        width, own = states.shape[-1], self._layer("recurrent", states)
        gates = self.do.sigmoid(heard[..., : 2 * width] + own[..., : 2 * width])
        new = self.do.tanh(heard[..., 2 * width :] + gates[..., :width] * own[..., 2 * width :])
        return new + gates[..., width:] * (states - new)

    def predict(self, memory: Memory, states: Array, last: Array, used: Array) -> Array:
        """(..., positions, words + entries): the probability of writing each word, and of copying each entry.

        `last` is each position's latest word, and `used` (..., positions, entries) marks the words so far.
        """
        do, width = self.do, states.shape[-1]
        follows = last[..., None] == memory.entries[..., :1, :]
        keys = memory.vectors.swapaxes(-1, -2) / width**0.5
        asks = self._layer("ask", states)

        def attention(head: int, extra: Array = 0) -> Array:
            ask = asks[..., head * (width + 2) : (head + 1) * (width + 2)]
            order = (2 + 3 * ask[..., -2:-1]) * follows + (3 * ask[..., -1:] - 2) * used
            return (ask[..., :width] + extra) @ keys + order + memory.mask

        read = [do.softmax(attention(head)) @ memory.vectors for head in range(HEADS)]
        mixed = do.drop(do.join([states, *read, memory.summary + 0 * states]))
        output = do.drop(do.tanh(self._layer("mix", mixed)))
        pointed = attention(HEADS, self._layer("point", output))
        return do.softmax(do.join([self._layer("write", output), pointed]))

    def _layer(self, name: str, values: Array) -> Array:
        return values @ self.weights[name] + self.weights[f"{name}_bias"]

    def _embed(self, name: str, words: Array) -> Array:
        table = self.weights[name]
        known = words < table.shape[-2]
        return self.do.rows(table, words * known + UNKNOWN * ~known)
