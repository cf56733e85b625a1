"""Train the corrector on turns with references."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from voicefix.corpus.query import Query
from voicefix.corrector.config import CorrectorConfig
from voicefix.corrector.model import write_corrector
from voicefix.corrector.network import Network, Operations, weight_shapes
from voicefix.corrector.reading import EDGE, UNKNOWN, Coded, Vocabulary, read
from voicefix.training.loop import Plan, Run, train

BATCHES_A_POOL = 12  # sorted by length together
WARM_UP = 0.05  # of the steps
Example = tuple[Coded, list[int]]  # with the reference's words


def train_corrector(
    own: Sequence[Query],
    borrowed: Sequence[Query],
    scale: float,
    config: CorrectorConfig,
    run: Run,
    folder: Path,
) -> None:
    readings = [read(query, scale) for query in own] + [read(query, scale, True) for query in borrowed]
    references = [query.turn.reference or "" for query in (*own, *borrowed)]
    vocabulary = Vocabulary.learn(readings, references)
    readings.reverse()  # each is dropped as it is coded
    examples = []
    for text in references:
        coded = vocabulary.code(readings.pop())
        examples.append((coded, vocabulary.numbers(text.split(), coded.strangers)))
    members = []
    for member in range(config.members):
        run.start()
        torch.manual_seed(run.seed * config.members + member)
        learner = _Learner(vocabulary, config).to(run.device)
        train(learner, _plan(f"{folder.name}_{member}", learner, examples, config), run)
        members.append({name: weight.detach().numpy() for name, weight in learner.named_parameters()})
    write_corrector(folder, vocabulary, members)


def _plan(name: str, learner: _Learner, examples: Sequence[Example], config: CorrectorConfig) -> Plan:
    steps = min(
        max(config.epochs * math.ceil(len(examples) / config.batch), config.fewest_steps), config.most_steps
    )
    batches: list[list[int]] = []
    while len(batches) < steps:
        batches += _epoch(examples, config.batch)
    optimiser = torch.optim.AdamW(
        learner.parameters(), config.learning_rate, (0.9, 0.98), weight_decay=config.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / math.ceil(WARM_UP * steps), 1 - step / steps)
    )

    def loss(step: int) -> torch.Tensor:
        return learner([examples[place] for place in batches[step]]) / config.batch

    return Plan(name, steps, loss, optimiser, schedule)


def _epoch(examples: Sequence[Example], size: int) -> list[list[int]]:
    batches = []
    for pool in torch.randperm(len(examples)).split(size * BATCHES_A_POOL):
        places = sorted(pool.tolist(), key=lambda place: len(examples[place][1]))
        batches += [places[start : start + size] for start in range(0, len(places), size)]
    return [batches[place] for place in torch.randperm(len(batches)).tolist()]


class _Learner(nn.Module):
    def __init__(self, vocabulary: Vocabulary, config: CorrectorConfig) -> None:
        super().__init__()
        shapes = weight_shapes(len(vocabulary.words), len(vocabulary.cues), config.width)
        for name, shape in shapes.items():
            is_layer = f"{name}_bias" in shapes
            deviation = 0 if name.endswith("_bias") else (2 * shape[0]) ** -0.5 if is_layer else 0.03
            self.register_parameter(name, nn.Parameter(deviation * torch.randn(shape)))
        self._words, self._input_dropout = len(vocabulary.words), config.input_dropout
        operations = Operations(
            tanh=torch.tanh,
            sigmoid=torch.sigmoid,
            softmax=partial(torch.softmax, dim=-1),
            join=partial(torch.cat, dim=-1),
            rows=lambda table, numbers: functional.embedding(numbers, table),
            drop=partial(_drop, rate=config.dropout),
        )
        self._network = Network(dict(self.named_parameters()), operations)

    def forward(self, examples: Sequence[Example]) -> torch.Tensor:
        """The summed negative log probability of the references."""
        network, table = self._network, self._network.weights["cue"]

        def padded(arrays: Sequence, filler: int = 0) -> torch.Tensor:
            return pad_sequence([*map(torch.as_tensor, arrays)], True, filler).to(table.device)

        inputs = [coded for coded, _ in examples]
        entries = padded([coded.entries.T for coded in inputs]).transpose(1, 2)  # (batch, 3, entries)
        measures = padded([coded.measures for coded in inputs])
        targets = padded([[*words, EDGE] for _, words in examples], -1)  # (batch, positions)
        strengths = _drop(padded([coded.strengths for coded in inputs]), self._input_dropout)
        cues = padded([coded.cues for coded in inputs])
        bag = functional.embedding_bag(cues, table, mode="sum", per_sample_weights=strengths)
        memory = network.encode(entries, measures, (measures[:, None, :, 0] > 0).float(), bag[:, None])

        last = functional.pad(targets[:, :-1].clamp(min=0), (1, 0), value=EDGE)
        states = [memory.summary]
        for heard in network.listen(memory, last).split(1, dim=1):
            states.append(network.advance(states[-1], heard))
        is_target = targets[..., None] == entries[:, 1:2]  # (batch, positions, entries)
        used = is_target.cumsum(1) > is_target
        chances = network.predict(memory, torch.cat(states[1:], 1), last, used)
        written, copied = chances.split([self._words, entries.shape[2]], -1)
        known = torch.where(targets < self._words, targets.clamp(min=0), UNKNOWN)
        chance = written.gather(2, known[..., None])[..., 0] * (targets == known) + (copied * is_target).sum(
            2
        )
        return -torch.log(chance[targets >= 0] + 1e-12).sum()


def _drop(values: torch.Tensor, rate: float) -> torch.Tensor:
    """Dropout. On a CPU this is several times as fast as torch's own."""
    return values * ((torch.rand_like(values) >= rate) / (1 - rate))
