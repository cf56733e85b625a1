"""Acoustic neighbour embeddings (section 2.1): words that a recogniser confuses lie close together."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

LETTERS = 256  # bytes, so that any script has a spelling
LETTER_SIZE, HIDDEN_SIZE, SIZE = 24, 96, 40
LONGEST_WORD = 24  # bytes; the rest is cut
WORDS_AT_ONCE = 2048
FILE = "embeddings.safetensors"


def spell(words: Sequence[str]) -> Tensor:
    """(words, longest): bytes, padded with zeros."""
    encoded = np.array([unicodedata.normalize("NFD", word).encode()[:LONGEST_WORD] for word in words], bytes)
    return torch.from_numpy(encoded.view(np.uint8).reshape(len(words), encoded.itemsize).astype(np.int64))


class NeighbourEmbedder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(LETTERS, LETTER_SIZE)
        # Two LSTMs over padded batches are faster on a CPU than a bidirectional one over packed batches.
        self.forwards, self.backwards = (
            nn.LSTM(LETTER_SIZE, HIDDEN_SIZE, batch_first=True) for _ in range(2)
        )
        self.output = nn.Linear(2 * HIDDEN_SIZE, SIZE)

    def forward(self, graphemes: Tensor) -> Tensor:
        """Equation 1: (words, letters) to (words, SIZE)."""
        lengths = (graphemes > 0).sum(dim=1, keepdim=True)  # (words, 1)
        places = torch.arange(int(lengths.max()), device=graphemes.device)
        states = [
            lstm(self.letters(letters))[0]  # (words, letters, HIDDEN_SIZE)
            for lstm, letters in (
                (self.forwards, graphemes[:, : len(places)]),
                (self.backwards, graphemes.gather(1, (lengths - 1 - places).clamp(min=0))),
            )
        ]
        last = (lengths - 1)[..., None].expand(-1, 1, HIDDEN_SIZE)
        return self.output(torch.cat([own.gather(1, last)[:, 0] for own in states], dim=1))

    @torch.no_grad()
    def embed(self, words: Sequence[str]) -> Tensor:
        order = sorted(range(len(words)), key=lambda place: len(words[place]))
        vectors = torch.empty(len(words), SIZE)
        for start in range(0, len(words), WORDS_AT_ONCE):
            places = order[start : start + WORDS_AT_ONCE]
            vectors[places] = self(spell([words[p] for p in places]).to(self.output.weight.device)).cpu()
        return vectors

    @torch.no_grad()
    def standardise(self, words: Sequence[str]) -> None:
        """Give these words' vectors a mean of 0 and a deviation of 1, which keeps the order of distances.

        A loss on distances leaves the mean free to drift, and a network cannot learn from small differences
        between large inputs.
        """
        vectors = self.embed(words)
        mean, deviation = vectors.mean(dim=0), vectors.var(dim=0, correction=0).mean().sqrt().clamp(min=1e-6)
        self.output.bias.sub_(mean).div_(deviation)
        self.output.weight.div_(deviation)

    def write(self, folder: Path) -> None:
        save_file(self.state_dict(), folder / FILE)

    @classmethod
    def read(cls, folder: Path) -> NeighbourEmbedder:
        embedder = cls()
        embedder.load_state_dict(load_file(folder / FILE))
        return embedder.eval()
