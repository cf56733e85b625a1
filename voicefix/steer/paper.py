"""Section 5: STEER, and STEER+, which also reads turn 1's semantic parse tree (SPT)."""

import torch
from torch import nn

from voicefix.steer.transformer import Layer

LAYERS, WIDTH, HEADS = 4, 128, 8
MOST_TOKENS = 96
MOST_NODES = 32  # which bounds depth and sibling indices too


class Steer(nn.Module):
    """With `nodes`, the size of the node vocabulary, it is STEER+. Token 0 and node 0 pad."""

    def __init__(self, subwords: int, nodes: int = 0) -> None:
        super().__init__()
        self.token_encodings = _Sum(subwords, MOST_TOKENS, 2)  # figure 2b: token, position, turn
        self.spt_encodings = (
            _Sum(nodes, MOST_NODES, MOST_NODES) if nodes else None
        )  # 2c: node, depth, sibling
        self.layers = nn.ModuleList(Layer(WIDTH, HEADS, 4 * WIDTH) for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, 1)

    def forward(self, tokens: torch.Tensor, spt: torch.Tensor | None = None) -> torch.Tensor:
        """Indices (batch, tokens, 3) and (batch, nodes, 3) to the logit of a steer, (batch,)."""
        states, present = self.token_encodings(tokens), tokens[..., 0] > 0
        if self.spt_encodings and spt is not None:  # figure 2a: joined along the sequence
            states = torch.cat([states, self.spt_encodings(spt)], 1)  # (batch, tokens + nodes, width)
            present = torch.cat([present, spt[..., 0] > 0], 1)
        for layer in self.layers:
            states = layer(states, states, present)
        pooled = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)  # (batch, width)
        return self.head(pooled)[:, 0]


class _Sum(nn.Module):
    def __init__(self, *sizes: int) -> None:
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(size, WIDTH) for size in sizes)
        self.norm = nn.LayerNorm(WIDTH)
        for table in self.tables:
            nn.init.normal_(table.weight, std=0.02)  # at torch's 1, a short schedule could hardly move them

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return self.norm(sum(table(indices[..., column]) for column, table in enumerate(self.tables)))
