"""The shared training loop, and the pointer networks."""

import itertools
import sys

import pytest
import torch
from helpers import DEVICES, run

from voicefix.repair.embeddings import NeighbourEmbedder
from voicefix.repair.pointer import NETWORKS
from voicefix.repair.pointer_examples import PointerExample
from voicefix.repair.pointer_search import rewrite_all, search
from voicefix.repair.pointer_training import ExampleSet
from voicefix.training import loop
from voicefix.training.loop import Plan, Run, train

EXAMPLES = [
    PointerExample(["call", "uncle", "of", "r"], ["no", "i", "said", "uncle", "levar"], [0, 1, 8]),
    PointerExample(["play", "beetles", "now"], ["beatles"], [0, 3, 2]),
    PointerExample([], ["stop"], [0]),
]


class Killed(Exception):
    pass


def fit(run, kill_at=None, dev_losses=None):
    """The trained weights, and the weights before each step that was taken."""
    run.start()
    network = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(3, 1))
    optimiser, before = torch.optim.AdamW(network.parameters()), []

    def batch_loss(step):
        if step == kill_at:
            raise Killed
        before.append(network[1].weight.tolist())
        inputs = torch.randn(8, 3)
        return (network(inputs)[:, 0] - inputs.sum(dim=1)).square().mean()

    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.1, total_steps=40)
    dev_loss = iter(dev_losses).__next__ if dev_losses else lambda: float(network(torch.ones(3)).square())
    train(
        network, Plan("toy", 40, batch_loss, optimiser, schedule, dev_loss, 4, 2 if dev_losses else 99), run
    )
    return network[1].weight.tolist(), before


def test_training_follows_the_seed():
    assert fit(Run(1)) == fit(Run(1)) != fit(Run(2))


def test_killed_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(Killed):
        fit(Run(checkpoints=tmp_path), kill_at=25)
    whole, resumed = fit(Run()), fit(Run(checkpoints=tmp_path))
    assert resumed == (whole[0], whole[1][25:])


def test_training_stops_early_and_keeps_the_best_weights():
    weights, before = fit(Run(), dev_losses=[3, 1, 2, 2, 0])
    assert len(before) == 16 and weights == before[8]


def test_a_steps_checkpoints_outlive_a_kill_but_not_a_change(tmp_path):
    (tmp_path / "step.py").write_text(
        "import os\nfrom voicefix.recipe.step import Step\n"
        "step = Step('')\nstep.trains()\n"
        "def build(args, output):\n"
        "    if not step.checkpoints.exists():\n"
        "        step.checkpoints.mkdir(parents=True)\n"
        "        os.kill(os.getpid(), 9)\n"
        "step.run(build)\n"
    )
    for seed, resumes in (("1", False), ("2", False), ("1", False), ("1", True)):
        run([sys.executable, "step.py", "out", "--seed", seed], tmp_path, ok=resumes)
    assert not (tmp_path / ".out.resume").exists()


@pytest.fixture
def embedder():
    Run().start()
    embedder = NeighbourEmbedder()
    embedder.standardise([word for example in EXAMPLES for word in example.first])
    return embedder


def test_a_words_embedding_does_not_depend_on_its_batch(embedder):
    torch.testing.assert_close(embedder.embed(["tom", "bartholomew", "日本"])[0], embedder.embed(["tom"])[0])


@pytest.mark.parametrize("name", NETWORKS)
@torch.no_grad()
def test_padding_changes_no_loss(name, embedder):
    network, examples = NETWORKS[name](), ExampleSet(EXAMPLES, embedder, "cpu")
    alone = torch.cat([examples.losses(network, torch.tensor([place])) for place in range(3)])
    torch.testing.assert_close(examples.losses(network, torch.arange(3)), alone)


@pytest.mark.parametrize("name", NETWORKS)
@torch.no_grad()
def test_left_to_right_paths_hold_all_probability_and_a_wide_beam_finds_the_best(name, embedder):
    network = NETWORKS[name]()
    for parameter in network.parameters():
        parameter *= 8  # or the shortest path would always win
    paths = [
        [*path]
        for length in range(5)
        for path in itertools.permutations(range(4), length)
        if all(
            [p for p in path if p // 2 == turn] == sorted(p for p in path if p // 2 == turn)
            for turn in (0, 1)
        )
    ]
    examples = ExampleSet([PointerExample(["call", "of"], ["no", "tom"], p) for p in paths], embedder, "cpu")
    losses = examples.losses(network, torch.arange(len(paths)))
    assert float((-losses).exp().sum()) == pytest.approx(1, abs=1e-4)
    assert search(network, examples.batcher(torch.tensor([0])), beams=40) == [paths[losses.argmin()]]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", NETWORKS)
def test_a_network_learns_the_papers_example(name, device, embedder):
    """Wherever it trains, it then runs on the CPU."""
    network, examples = NETWORKS[name]().to(device), ExampleSet(EXAMPLES, embedder, device)
    optimiser = torch.optim.Adam(network.parameters(), 0.003)
    train(
        network,
        Plan(name, 80, lambda _: examples.losses(network, torch.arange(3)).mean(), optimiser),
        Run(device=device),
    )
    pairs = [(" ".join(first), " ".join(second)) for first, second, _ in EXAMPLES]
    assert rewrite_all(network, embedder, pairs) == ["call uncle levar", "play beatles now", "stop"]
