"""The paper's two pointer networks (sections 2 and 4).

Both give a distribution over the places of a pair: turn 1's words, turn 2's words, then the end.
Each adds a word's embedding to its encoding, so that like words start out alike in both turns.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from voicefix.repair.embeddings import SIZE

HIDDEN = 128
NEVER = -1e4  # a logit; finite, so that attention over no words is still a number


class Batch(NamedTuple):
    """Each turn is padded apart, to at least one place."""

    first: Tensor  # (pairs, first places, SIZE): frozen embeddings
    second: Tensor  # (pairs, second places, SIZE)
    first_lengths: Tensor  # (pairs,)
    second_lengths: Tensor


class Memory(NamedTuple):
    words: Tensor  # (pairs, places, HIDDEN): in context; the end is the last place
    keys: Tensor  # (pairs, places, HIDDEN)
    present: Tensor  # (pairs, places): false for padding
    in_first: Tensor  # (pairs, places)


State = tuple[Tensor, ...]  # each (pairs, beams, HIDDEN): the LSTM's two states, then any attention contexts


class Encoder(nn.Module):
    """A BLSTM. Two LSTMs over padded batches are faster on a CPU than one over packed batches."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(inputs, HIDDEN // 2, batch_first=True) for _ in range(2))

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        """(pairs, places, inputs) to (pairs, places, HIDDEN)."""
        mirrored = (lengths[:, None] - 1 - _places(words)).clamp(min=0)
        backwards = take(self.backwards(take(words, mirrored))[0], mirrored)
        return torch.cat([self.forwards(words)[0], backwards], dim=2)


class PointerNetwork(nn.Module):
    """The baseline: one encoder over both turns joined, and one attention whose weights are the output."""

    contexts = 0

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(SIZE + 1)  # the last input marks turn 2
        self.decoder = nn.LSTMCell(HIDDEN, HIDDEN)
        self.skip = nn.Linear(SIZE, HIDDEN, bias=False)
        self.end = nn.Parameter(torch.zeros(HIDDEN))
        self.key, self.attention = nn.Linear(HIDDEN, HIDDEN, bias=False), Attention(HIDDEN)

    def encode(self, batch: Batch) -> Memory:
        width, lengths = batch.first.shape[1], batch.first_lengths[:, None]
        marked = [nn.functional.pad(turn, (0, 1), value=mark) for mark, turn in enumerate(batch[:2])]
        padded = torch.cat(marked, dim=1)
        places = _places(padded)
        # Close the gap between the turns for the encoder, and open it again after.
        joined = take(
            padded, torch.where(places < lengths, places, places - lengths + width).clamp(max=places[-1])
        )
        encoded = self.encoder(joined, batch.first_lengths + batch.second_lengths)
        words = take(encoded, torch.where(places < width, places, places - width + lengths))
        words = _with_end(words + self.skip(padded[..., :SIZE]), self.end)
        return Memory(words, self.key(words), *_masks(batch))

    def step(self, memory: Memory, word: Tensor, state: State, allowed: Tensor) -> tuple[Tensor, State]:
        """`word` is (pairs, beams, HIDDEN); `allowed` and the log probabilities, (pairs, beams, places)."""
        state = _advance(self.decoder, word, state)
        return self.attention(state[0], memory.keys, allowed), state


class TwoStepNetwork(nn.Module):
    """2SA (figure 2): find the next word in turn 1, then one like it in turn 2, and select."""

    contexts = 2

    def __init__(self) -> None:
        super().__init__()
        self.encoders = nn.ModuleList(Encoder(SIZE) for _ in range(2))
        self.skip = nn.Linear(SIZE, HIDDEN, bias=False)
        self.decoder = nn.LSTMCell(3 * HIDDEN, HIDDEN)
        self.keys = nn.ModuleList(nn.Linear(HIDDEN, HIDDEN, bias=False) for _ in range(2))
        self.first_attention, self.second_attention = Attention(HIDDEN), Attention(2 * HIDDEN)
        self.selector = nn.Sequential(nn.Linear(4 * HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 3))

    def encode(self, batch: Batch) -> Memory:
        turns = zip(self.encoders, batch[:2], batch[2:], strict=True)
        words = [encode(turn, lengths) + self.skip(turn) for encode, turn, lengths in turns]
        keys = [key(own) for key, own in zip(self.keys, words, strict=True)]
        nothing = words[0].new_zeros(HIDDEN)
        all_words, all_keys = (_with_end(torch.cat(own, dim=1), nothing) for own in (words, keys))
        return Memory(all_words, all_keys, *_masks(batch))

    def step(self, memory: Memory, word: Tensor, state: State, allowed: Tensor) -> tuple[Tensor, State]:
        width = int(memory.in_first[0].sum())
        one, two = slice(width), slice(width, -1)
        s, cell = _advance(self.decoder, torch.cat([word, *state[2:]], dim=2), state[:2])
        log_alpha1 = self.first_attention(s, memory.keys[:, one], allowed[..., one])
        c1 = (log_alpha1.exp() * allowed[..., one]) @ memory.words[:, one]
        log_alpha2 = self.second_attention(torch.cat([s, c1], dim=2), memory.keys[:, two], allowed[..., two])
        c2 = (log_alpha2.exp() * allowed[..., two]) @ memory.words[:, two]
        open_choices = torch.stack(
            [allowed[..., one].any(2), allowed[..., two].any(2), allowed[..., -1]], dim=2
        )
        log_p = (
            self.selector(torch.cat([s, c1, c2, c1 * c2], dim=2))
            .masked_fill(~open_choices, NEVER)
            .log_softmax(dim=2)
        )
        # Equation 2
        joined = torch.cat([log_p[..., :1] + log_alpha1, log_p[..., 1:2] + log_alpha2, log_p[..., 2:]], dim=2)
        return joined, (s, cell, c1, c2)


Network = PointerNetwork | TwoStepNetwork
NETWORKS: dict[str, type[Network]] = {"pointer": PointerNetwork, "two_step": TwoStepNetwork}


class Attention(nn.Module):
    """By dot product, which learns to match like vectors far sooner than a sum does."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.query = nn.Linear(inputs, HIDDEN)

    def forward(self, query: Tensor, keys: Tensor, allowed: Tensor) -> Tensor:
        """Log weights: (pairs, beams, places)."""
        scores = self.query(query) @ keys.mT / HIDDEN**0.5
        return scores.masked_fill(~allowed, NEVER).log_softmax(dim=2)


def first_step(network: Network, memory: Memory, beams: int) -> tuple[Tensor, State]:
    """The word before the first, and the decoder's first state. The mean of turn 2 starts it off."""
    in_second = (memory.present & ~memory.in_first)[:, None, :-1].float()  # (pairs, 1, places)
    summary = (in_second @ memory.words[:, :-1] / in_second.sum(2, keepdim=True).clamp(min=1)).repeat(
        1, beams, 1
    )
    zeros = torch.zeros_like(summary)
    return summary, (summary, summary, *(zeros,) * network.contexts)


def take(sequences: Tensor, places: Tensor) -> Tensor:
    """(pairs, n, size) at (pairs, m) gives (pairs, m, size)."""
    return sequences.gather(1, places[..., None].expand(-1, -1, sequences.shape[2]))


def _advance(decoder: nn.LSTMCell, inputs: Tensor, state: State) -> State:
    flat = decoder(inputs.flatten(0, 1), tuple(own.flatten(0, 1) for own in state))
    return tuple(own.view_as(state[0]) for own in flat)


def _places(sequences: Tensor) -> Tensor:
    return torch.arange(sequences.shape[1], device=sequences.device)


def _with_end(words: Tensor, end: Tensor) -> Tensor:
    return torch.cat([words, end.expand(len(words), 1, -1)], dim=1)


def _masks(batch: Batch) -> tuple[Tensor, Tensor]:
    own = [_places(turn) < lengths[:, None] for turn, lengths in zip(batch[:2], batch[2:], strict=True)]
    present = torch.cat([*own, torch.ones_like(own[0][:, :1])], dim=1)
    return present, (_places(present) < batch.first.shape[1]).expand_as(present)
