"""The encoder layer of Vaswani et al., 2017, as BERT has it. Every steering network is made of it."""

import torch
from torch import nn
from torch.nn import functional


class Layer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.attention_norm, self.output_norm = (nn.LayerNorm(width, eps=1e-12) for _ in range(2))

    def forward(
        self, asking: torch.Tensor, states: torch.Tensor, present: torch.Tensor | None
    ) -> torch.Tensor:
        """New states for `asking`, which is all of `states` (batch, tokens, width) or some of its tokens."""
        query, key, value = (
            projected.unflatten(-1, (self.heads, -1)).transpose(1, 2)  # (batch, heads, tokens, width / heads)
            for projected in (self.query(asking), self.key(states), self.value(states))
        )
        # Written out, since torch's fused attention is slower on a CPU for so few tokens.
        scores = query @ key.transpose(2, 3) * query.shape[-1] ** -0.5  # (batch, heads, asking, tokens)
        if present is not None:
            scores = scores.masked_fill(~present[:, None, None], -torch.inf)
        attended = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        asking = self.attention_norm(asking + self.mix(attended))
        return self.output_norm(asking + self.narrow(functional.gelu(self.widen(asking))))
