"""What the steering networks' training shares: AdamW with warm-up and decay, and batches of like length."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Annotated

import numpy as np
import torch
from pydantic import Field, PositiveFloat, PositiveInt

from voicefix.training.config import Config
from voicefix.training.loop import Plan

LOWEST_RATE = 1e-7  # section 6
BATCHES_SORTED_TOGETHER = 16
PREDICTED_AT_ONCE = 256


class Schedule(Config):
    batch: PositiveInt
    learning_rate: PositiveFloat
    warm_up: Annotated[float, Field(ge=0, lt=1)]
    most_steps: PositiveInt
    most_epochs: PositiveFloat
    checks: PositiveInt
    patience: PositiveInt

    def steps(self, epoch: int) -> int:
        """`epoch` is the number of examples in one."""
        return min(self.most_steps, math.ceil(self.most_epochs * epoch / self.batch))

    def rate(self, step: int, steps: int) -> float:
        rising = self.warm_up * steps
        height = step / rising if step < rising else (steps - step) / (steps - rising)
        return LOWEST_RATE + height * (self.learning_rate - LOWEST_RATE)

    def plan(
        self,
        name: str,
        network: torch.nn.Module,
        steps: int,
        batch_loss: Callable[[int], torch.Tensor],
        dev_loss: Callable[[], float] | None = None,
    ) -> Plan:
        optimiser = torch.optim.AdamW(network.parameters(), self.learning_rate, fused=True)
        rates = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda n: self.rate(n, steps) / self.learning_rate
        )
        between = math.ceil(steps / self.checks)
        return Plan(name, steps, batch_loss, optimiser, rates, dev_loss, between, self.patience, 1.0)


def cycle[Item](groups: Sequence[Sequence[Item]], seed: int) -> Callable[[int], Item]:
    """The n-th example: the groups take turns, and each goes through its items in a new order each time."""

    @lru_cache(maxsize=2 * len(groups))
    def order(group: int, lap: int) -> np.ndarray:
        return np.random.default_rng([seed, group, lap]).permutation(len(groups[group]))

    def example(number: int) -> Item:
        turn, group = divmod(number, len(groups))
        lap, place = divmod(turn, len(groups[group]))
        return groups[group][order(group, lap)[place]]

    return example


def batches[Item](
    example: Callable[[int], Item], size: int, length: Callable[[Item], int]
) -> Callable[[int], list[Item]]:
    """A step's batch. It depends on the step alone, so that a resumed run sees the same."""

    @lru_cache(maxsize=1)
    def chunk(number: int) -> list[list[Item]]:
        count = BATCHES_SORTED_TOGETHER * size
        items = sorted(map(example, range(number * count, (number + 1) * count)), key=length)
        own = [items[start : start + size] for start in range(0, count, size)]
        return Random(number).sample(own, len(own))

    return lambda step: chunk(step // BATCHES_SORTED_TOGETHER)[step % BATCHES_SORTED_TOGETHER]


def padded(rows: Sequence[Sequence], device: torch.device | str) -> torch.Tensor:
    """(batch, longest, ...), filled with zeros."""
    longest = max(map(len, rows))
    filler = np.zeros_like(rows[0][0]).tolist()
    return torch.from_numpy(np.array([[*row, *[filler] * (longest - len(row))] for row in rows])).to(device)


@torch.no_grad()
def predict[Item](
    logits: Callable[[list[Item]], torch.Tensor], items: Sequence[Item], length: Callable[[Item], int]
) -> np.ndarray:
    order, found = np.argsort([*map(length, items)], kind="stable"), np.zeros(len(items), np.float32)
    for start in range(0, len(order), PREDICTED_AT_ONCE):
        places = order[start : start + PREDICTED_AT_ONCE]
        found[places] = logits([items[place] for place in places]).float().cpu().numpy()
    return found
