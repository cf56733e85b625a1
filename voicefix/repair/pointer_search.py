"""Section 2.3: beam search, with attention that moves left to right in each turn."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from voicefix.repair.embeddings import NeighbourEmbedder
from voicefix.repair.pointer import NETWORKS, Batch, Memory, Network, first_step, take
from voicefix.repair.pointer_batches import Batcher

BEAMS = 4
PAIRS_AT_ONCE = 128


def read_network(folder: Path, name: str) -> Network:
    network = NETWORKS[name]()
    network.load_state_dict(load_file(folder / f"{name}.safetensors"))
    return network.eval()


def rewrite_all(network: Network, embedder: NeighbourEmbedder, pairs: Sequence[tuple[str, str]]) -> list[str]:
    distinct = list(dict.fromkeys(pairs))
    words = [(first.split(), second.split()) for first, second in distinct]
    batcher, rewrites = Batcher(words, embedder, "cpu"), {}
    for members in batcher.by_length(torch.arange(len(words)), PAIRS_AT_ONCE) if words else ():
        batch = batcher(members)
        for member, places in zip(members.tolist(), search(network, batch), strict=True):
            first, second = words[member]
            laid_out = [*first, *[""] * (batch.first.shape[1] - len(first)), *second]
            rewrites[distinct[member]] = " ".join(laid_out[place] for place in places)
    return [rewrites[pair] for pair in pairs]


def after_pointing(memory: Memory, allowed: Tensor, chosen: Tensor) -> Tensor:
    """Close the places up to the chosen one in its own turn. `chosen` is (pairs, beams)."""
    places = torch.arange(allowed.shape[2], device=allowed.device)
    same_turn = memory.in_first[:, None] == memory.in_first.gather(1, chosen)[..., None]
    return allowed & ~(same_turn & (places <= chosen[..., None]) & (places < places[-1]))


@torch.inference_mode()
def search(network: Network, batch: Batch, beams: int = BEAMS) -> list[list[int]]:
    """For each pair, the places of the likeliest rewrite."""
    memory = network.encode(batch)
    pairs, places = memory.present.shape
    end = places - 1
    word, state = first_step(network, memory, beams)
    allowed = memory.present[:, None].expand(-1, beams, -1)  # (pairs, beams, places)
    scores = torch.full((pairs, beams), -torch.inf)
    scores[:, 0] = 0
    paths = torch.empty(pairs, beams, 0, dtype=torch.int64)
    ended = torch.zeros(pairs, beams, dtype=torch.bool)
    # Scores only fall, so a best path that has ended stays the best. Each step closes a place.
    while not ended[:, 0].all():
        log_p, state = network.step(memory, word, state, allowed)
        log_p = log_p.masked_fill(~allowed | ended[..., None], -torch.inf)
        log_p[..., end].masked_fill_(ended, 0)
        scores, best = (scores[..., None] + log_p).flatten(1).topk(beams)
        parents, chosen = best // places, best % places
        paths = torch.cat([take(paths, parents), chosen[..., None]], dim=2)
        allowed = after_pointing(memory, take(allowed, parents), chosen)
        word, state, ended = (
            take(memory.words, chosen),
            tuple(take(own, parents) for own in state),
            chosen == end,
        )
    return [path[: path.index(end)] for path in paths[:, 0].tolist()]
