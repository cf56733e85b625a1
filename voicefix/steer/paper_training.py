"""Section 6: train STEER or STEER+ with one seed, and score every set with it."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import sentencepiece
import torch
from safetensors.torch import save_file
from scipy.special import expit
from torch.nn import functional

from voicefix.device import mixed_precision
from voicefix.files import write_json
from voicefix.steer.balance import balanced_loss, balanced_size, labels_of
from voicefix.steer.pairs import Pair
from voicefix.steer.paper import MOST_NODES, MOST_TOKENS, Steer
from voicefix.steer.parses import Trees
from voicefix.steer.schedule import Schedule, batches, cycle, padded, predict
from voicefix.steer.trees import TreeNode
from voicefix.training.loop import Plan, Run, train

UNKNOWN_NODE = 1
TURN_START = 2  # a token of its own, so that a turn in which nothing was heard is not empty


class _Example(NamedTuple):
    first: list[int]
    second: list[int]
    tree: Sequence[TreeNode]
    label: int

    def length(self) -> int:
        return len(self.first) + len(self.second) + len(self.tree)


def learn_subwords(pairs: Sequence[Pair], most: int) -> bytes:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(dict.fromkeys(text for pair in pairs for text in (pair.first, pair.second))),
        model_writer=model,
        vocab_size=most,
        hard_vocab_limit=False,  # a small corpus cannot fill it
        pad_id=0,
        unk_id=1,
        bos_id=TURN_START,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


def train_network(
    sets: Mapping[str, Sequence[Pair]],
    trees: Trees | None,
    subwords: bytes,
    schedule: Schedule,
    run: Run,
    folder: Path,
) -> dict[str, np.ndarray]:
    """With `trees` it is STEER+. Returns the probabilities for each set but train."""
    learner = Learner(sets, trees, subwords, run)
    train(learner.network, learner.plan(folder.name, schedule), run)
    write_json(folder / "nodes.json", learner.nodes)
    save_file(learner.network.state_dict(), folder / "network.safetensors")
    return {name: expit(learner.predict(name)) for name in sets if name != "train"}


class Learner:
    """A new network, with each set encoded once."""

    def __init__(
        self, sets: Mapping[str, Sequence[Pair]], trees: Trees | None, subwords: bytes, run: Run
    ) -> None:
        splitter = sentencepiece.SentencePieceProcessor(model_proto=subwords)
        labels = sorted({node.label for tree in trees["train"] for node in tree}) if trees else []
        self.nodes = {label: number for number, label in enumerate(labels, UNKNOWN_NODE + 1)}
        self._examples = {
            name: encode(pairs, trees[name] if trees else None, splitter) for name, pairs in sets.items()
        }
        self._sets, self._run = sets, run
        run.start()
        self.network = Steer(len(splitter), len(labels) + UNKNOWN_NODE + 1 if trees else 0).to(run.device)

    def plan(self, name: str, schedule: Schedule) -> Plan:
        classes = [[own for own in self._examples["train"] if own.label == label] for label in (0, 1)]
        batch_of = batches(cycle(classes, self._run.seed), schedule.batch, _Example.length)

        def batch_loss(step: int) -> torch.Tensor:
            found = self._logits(batch := batch_of(step))
            return functional.binary_cross_entropy_with_logits(
                found, found.new_tensor([own.label for own in batch])
            )

        def dev_loss() -> float:
            return balanced_loss(self.predict("dev"), labels_of(self._sets["dev"]))

        steps = schedule.steps(balanced_size(self._sets["train"]))
        checked = dev_loss if balanced_size(self._sets.get("dev", [])) else None
        return schedule.plan(name, self.network, steps, batch_loss, checked)

    def predict(self, name: str) -> np.ndarray:
        return predict(self._logits, self._examples[name], _Example.length)

    def _logits(self, batch: list[_Example]) -> torch.Tensor:
        device, spt = self.network.head.weight.device, None
        tokens = padded([token_indices(example) for example in batch], device)
        if self.network.spt_encodings:
            spt = padded([_tree_indices(example.tree, self.nodes) for example in batch], device)
        with mixed_precision(self._run.device):
            return self.network(tokens, spt).float()


def encode(
    pairs: Sequence[Pair],
    trees: Sequence[Sequence[TreeNode]] | None,
    splitter: sentencepiece.SentencePieceProcessor,
) -> list[_Example]:
    """Of long turns, the words at the boundary stay."""
    most = MOST_TOKENS // 2 - 1
    return [
        _Example(
            [TURN_START, *splitter.encode(pair.first)[-most:]],
            [TURN_START, *splitter.encode(pair.second)[:most]],
            trees[place][:MOST_NODES] if trees else (),
            pair.label,
        )
        for place, pair in enumerate(pairs)
    ]


def token_indices(example: _Example) -> list[tuple[int, int, int]]:
    tokens = enumerate([*example.first, *example.second])
    return [(token, position, int(position >= len(example.first))) for position, token in tokens]


def _tree_indices(tree: Sequence[TreeNode], nodes: Mapping[str, int]) -> list[tuple[int, int, int]]:
    return [(nodes.get(label, UNKNOWN_NODE), depth, sibling) for label, depth, sibling in tree] or [(0, 0, 0)]
