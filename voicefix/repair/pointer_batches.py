"""Pairs of word sequences as batches of their frozen embeddings."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from voicefix.repair.embeddings import NeighbourEmbedder
from voicefix.repair.pointer import Batch

Words = Sequence[str]


class Batcher:
    """Each word is embedded once, and each pair is padded once."""

    def __init__(
        self, pairs: Sequence[tuple[Words, Words]], embedder: NeighbourEmbedder, device: str
    ) -> None:
        words = sorted({word for pair in pairs for turn in pair for word in turn})
        rows = {word: row for row, word in enumerate(words)}
        self._vectors = embedder.embed([*words, "-"]).to(device)  # the last row is for padding
        self._turns = [
            padded([rows[word] for word in pair[side]] for pair in pairs).to(device) for side in (0, 1)
        ]
        self._lengths = [(turn >= 0).sum(dim=1) for turn in self._turns]

    def by_length(self, members: Tensor, size: int) -> list[Tensor]:
        """Batches of like lengths, which waste the least on padding."""
        first, second = (lengths.cpu()[members] for lengths in self._lengths)
        return list(members[torch.argsort(1000 * first + second, stable=True)].split(size))

    def __call__(self, members: Tensor) -> Batch:
        lengths = [own[members] for own in self._lengths]
        rows = (
            turn[members, : max(1, int(own.max()))] for turn, own in zip(self._turns, lengths, strict=True)
        )
        return Batch(*(self._vectors[own] for own in rows), *lengths)


def padded(sequences: Iterable[Sequence[int]]) -> Tensor:
    """With -1, to at least one place."""
    rows = list(sequences)
    width = max([1, *map(len, rows)])
    return torch.tensor([[*row, *[-1] * (width - len(row))] for row in rows], dtype=torch.int64).view(
        -1, width
    )
