"""Time training steps beside a plain loop: the same model, with unsorted batches tokenised on the fly.

Each side trains two networks on two cores. voicefix gives each a core, as its recipe does. The peer trains
them in turn, with both cores each.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import sentencepiece
import torch
from torch.nn import functional

from voicefix.parallel import parallel_map
from voicefix.recipe.sources import ROOT
from voicefix.repair.embeddings import NeighbourEmbedder
from voicefix.repair.pointer import NETWORKS
from voicefix.repair.pointer_examples import read_pointer_examples
from voicefix.repair.pointer_training import ExampleSet, PointerConfig, plan_training
from voicefix.steer.balance import by_class
from voicefix.steer.pairs import read_set
from voicefix.steer.paper import Steer
from voicefix.steer.paper_training import Learner, encode, learn_subwords, token_indices
from voicefix.steer.schedule import padded
from voicefix.steer.train_systems import NetworksConfig
from voicefix.training.loop import Plan, Run, take_step

CORES, WARM_UP, STEPS = 2, 16, 160
STEER = NetworksConfig.read(ROOT / "egs/steer/conf/networks.yaml")
POINTERS = PointerConfig.read(ROOT / "egs/repair/conf/pointers.yaml")
Training = tuple[torch.nn.Module, Plan]


def steer_steps(exp: Path) -> tuple[float, float]:
    """Seconds a step, for the peer and for voicefix. The two networks are two seeds."""
    return _compare(partial(_plain_steer, exp), partial(_our_steer, exp), [0, 1])


def pointer_steps(exp: Path) -> tuple[float, float]:
    return _compare(partial(_plain_pointer, exp), partial(_our_pointer, exp), [*NETWORKS])


def _compare[Name](
    plain: Callable[[Name], Training], ours: Callable[[Name], Training], names: Sequence[Name]
) -> tuple[float, float]:
    side_by_side = max(parallel_map(partial(partial, _seconds, ours), names, CORES, "voicefix"))
    torch.set_num_threads(CORES)
    in_turn = sum(_seconds(plain, name) for name in names)
    return in_turn / (STEPS * len(names)), side_by_side / (STEPS * len(names))


def _seconds[Name](prepare: Callable[[Name], Training], name: Name) -> float:
    network, plan = prepare(name)
    for step in range(WARM_UP + STEPS):
        if step == WARM_UP:
            started = time.perf_counter()
        take_step(network, plan, step, "cpu")
    return time.perf_counter() - started


def _our_steer(exp: Path, seed: int) -> Training:
    pairs = read_set(exp / "steer_pairs", "train")
    learner = Learner({"train": pairs}, None, learn_subwords(pairs, STEER.subwords), Run(seed))
    return learner.network, learner.plan("steer", STEER.schedule.model_copy(update={"most_epochs": 1000}))


def _our_pointer(exp: Path, name: str) -> Training:
    return plan_training(
        exp / "repair_pairs", exp / "repair_embeddings", getattr(POINTERS, name), Run(), name
    )


def _plain_steer(exp: Path, seed: int) -> Training:
    pairs, random = read_set(exp / "steer_pairs", "train"), Random(seed)
    splitter = sentencepiece.SentencePieceProcessor(model_proto=learn_subwords(pairs, STEER.subwords))
    network, classes = Steer(len(splitter)), by_class(pairs)

    def loss(_: int) -> torch.Tensor:
        batch = [pair for own in classes for pair in random.choices(own, k=STEER.schedule.batch // 2)]
        logits = network(padded([*map(token_indices, encode(batch, None, splitter))], "cpu"))
        return functional.binary_cross_entropy_with_logits(
            logits, torch.tensor([1.0 * p.label for p in batch])
        )

    return network, Plan("plain", STEPS, loss, torch.optim.AdamW(network.parameters()), gradient_limit=1.0)


def _plain_pointer(exp: Path, name: str) -> Training:
    examples, random = read_pointer_examples(exp / "repair_pairs", "train"), Random(0)
    network, embedder = NETWORKS[name](), NeighbourEmbedder.read(exp / "repair_embeddings")

    def loss(_: int) -> torch.Tensor:
        batch = ExampleSet(random.choices(examples, k=getattr(POINTERS, name).batch), embedder, "cpu")
        return batch.losses(network, torch.arange(batch.size)).mean()

    return network, Plan("plain", STEPS, loss, torch.optim.Adam(network.parameters()), gradient_limit=5.0)
