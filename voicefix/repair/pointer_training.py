"""Train the pointer networks with the true pointers as the decoder's inputs."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import torch
from pydantic import PositiveFloat, PositiveInt
from safetensors.torch import save_file
from torch import Tensor

from voicefix.errors import NotApplicable
from voicefix.parallel import parallel_map
from voicefix.repair.embeddings import NeighbourEmbedder
from voicefix.repair.pointer import NETWORKS, Network, first_step, take
from voicefix.repair.pointer_batches import Batcher, padded
from voicefix.repair.pointer_examples import PointerExample, read_pointer_examples
from voicefix.repair.pointer_search import after_pointing
from voicefix.training.config import Config
from voicefix.training.loop import Plan, Run, train

DEV_EXAMPLES, DEV_BATCH = 2000, 250


class NetworkConfig(Config):
    batch: PositiveInt
    learning_rate: PositiveFloat
    decay: bool
    most_steps: PositiveInt
    most_epochs: PositiveInt
    steps_between_checks: PositiveInt
    patience: PositiveInt


class PointerConfig(Config):
    pointer: NetworkConfig
    two_step: NetworkConfig


def train_pointers(
    material: Path, embeddings: Path, output: Path, config: PointerConfig, run: Run, jobs: int
) -> None:
    if not read_pointer_examples(material, "train"):
        raise NotApplicable("train's lists have no errors to learn from")
    worker = partial(partial, _train_one, material, embeddings, output, config, run)
    list(parallel_map(worker, list(NETWORKS), 1 if run.device == "cuda" else jobs, "networks"))


def _train_one(
    material: Path, embeddings: Path, output: Path, configs: PointerConfig, run: Run, name: str
) -> None:
    network, plan = plan_training(material, embeddings, getattr(configs, name), run, name)
    train(network, plan, run)
    save_file(network.state_dict(), output / f"{name}.safetensors")


def plan_training(
    material: Path, embeddings: Path, config: NetworkConfig, run: Run, name: str
) -> tuple[Network, Plan]:
    run.start()
    network, embedder = NETWORKS[name]().to(run.device), NeighbourEmbedder.read(embeddings)
    dev = read_pointer_examples(material, "dev")
    train_set = ExampleSet(read_pointer_examples(material, "train"), embedder, run.device)
    dev_set = ExampleSet(dev[:: 1 + len(dev) // DEV_EXAMPLES], embedder, run.device)
    batches_an_epoch = -(-train_set.size // config.batch)

    @lru_cache(1)
    def epoch(number: int) -> list[Tensor]:
        random = torch.Generator().manual_seed(run.seed + number)
        batches = train_set.batcher.by_length(torch.randperm(train_set.size, generator=random), config.batch)
        return [batches[place] for place in torch.randperm(len(batches), generator=random)]

    def batch_loss(step: int) -> Tensor:
        number, place = divmod(step, batches_an_epoch)
        return train_set.losses(network, epoch(number)[place]).mean()

    def dev_loss() -> float:
        batches = dev_set.batcher.by_length(torch.arange(dev_set.size), DEV_BATCH)
        return float(torch.cat([dev_set.losses(network, members) for members in batches]).mean())

    steps = min(config.most_steps, config.most_epochs * batches_an_epoch)
    optimiser = torch.optim.Adam(network.parameters(), config.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, steps) if config.decay else None
    checks = (dev_loss if dev else None, config.steps_between_checks, config.patience)
    return network, Plan(name, steps, batch_loss, optimiser, schedule, *checks, gradient_limit=5.0)


class ExampleSet:
    def __init__(self, examples: Sequence[PointerExample], embedder: NeighbourEmbedder, device: str) -> None:
        self.size = len(examples)
        self.batcher = Batcher([(example.first, example.second) for example in examples], embedder, device)
        self._pointers = padded([*example.pointers, -1] for example in examples).to(device)

    def losses(self, network: Network, members: Tensor) -> Tensor:
        """For each example, the negative log probability of its pointers and then the end."""
        batch = self.batcher(members)
        memory = network.encode(batch)
        pointers = self._pointers[members]  # (pairs, steps)
        counts, first_lengths = (pointers >= 0).sum(dim=1), batch.first_lengths[:, None]
        targets = torch.where(
            pointers < first_lengths, pointers, pointers - first_lengths + batch.first.shape[1]
        )
        targets = targets.masked_fill(pointers < 0, memory.present.shape[1] - 1)
        (word, state), allowed = first_step(network, memory, beams=1), memory.present[:, None]
        losses = torch.zeros_like(counts, dtype=torch.float32)
        for step in range(int(counts.max()) + 1):
            log_p, state = network.step(memory, word, state, allowed)
            target = targets[:, step, None]
            losses = losses - log_p[:, 0].gather(1, target)[:, 0] * (step <= counts)
            word, allowed = take(memory.words, target), after_pointing(memory, allowed, target)
        return losses
