"""The training loop of every network in the project: seeded, resumable, with early stopping."""

import json
import logging
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from voicefix.device import mixed_precision
from voicefix.errors import InputError
from voicefix.progress import track

log = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKPOINTS = 20.0
Tensors = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Run:
    """Where and how a step trains. Nothing here but the seed changes a result on a CPU."""

    seed: int = 0
    device: str = "cpu"
    checkpoints: Path | None = None

    def start(self) -> None:
        """Call this before the network is made, so that its first weights follow the seed."""
        torch.manual_seed(self.seed)
        torch.set_num_threads(1)  # their number would change sums; networks train side by side instead


@dataclass(frozen=True)
class Plan:
    name: str
    steps: int
    batch_loss: Callable[[int], torch.Tensor]  # given the step; it may draw only from torch's generator
    optimiser: torch.optim.Optimizer
    schedule: torch.optim.lr_scheduler.LRScheduler | None = None
    dev_loss: Callable[[], float] | None = None  # without it, all steps run and the last weights are kept
    steps_between_checks: int = 100
    patience: int = 5  # checks without a lower loss on dev
    gradient_limit: float = math.inf


@dataclass
class _Progress:
    step: int = 0
    best_step: int = 0
    best_loss: float = math.inf


def train(network: torch.nn.Module, plan: Plan, run: Run) -> None:
    """`network` is on the run's device. It is left on the CPU with its best weights, ready to predict."""
    path = run.checkpoints / f"{plan.name}.safetensors" if run.checkpoints else None
    progress, best = _restore(path, network, plan, run) if path and path.exists() else (_Progress(), {})
    saved = time.monotonic()
    for step in track(range(progress.step, plan.steps), f"training {plan.name}"):
        if plan.dev_loss and progress.step - progress.best_step >= plan.patience * plan.steps_between_checks:
            break
        take_step(network, plan, step, run.device)
        progress.step += 1
        if plan.dev_loss and (progress.step % plan.steps_between_checks == 0 or progress.step == plan.steps):
            with torch.no_grad():
                network.eval()
                loss = plan.dev_loss()
            log.debug("%s: loss %.4f on dev after %d steps", plan.name, loss, progress.step)
            if loss < progress.best_loss:
                progress.best_step, progress.best_loss = progress.step, loss
                best = {name: tensor.clone() for name, tensor in network.state_dict().items()}
        if path and time.monotonic() - saved >= SECONDS_BETWEEN_CHECKPOINTS:
            _save(path, network, plan, run, progress, best)
            saved = time.monotonic()
    if path:
        _save(path, network, plan, run, progress, best)  # another network of the step may still fail
    network.load_state_dict(best or network.state_dict())
    network.cpu().eval()


def take_step(network: torch.nn.Module, plan: Plan, step: int, device: str) -> None:
    network.train()
    plan.optimiser.zero_grad()
    # cuDNN's recurrent layers do not take bfloat16 everywhere (pytorch#88136). By default they use TF32.
    recurrent = any(isinstance(module, torch.nn.RNNBase) for module in network.modules())
    with mixed_precision(device, enabled=device == "cuda" and not recurrent):
        loss = plan.batch_loss(step)
    if not torch.isfinite(loss):
        raise InputError(f"the loss of {plan.name} is no number after {step} steps; lower its learning rate")
    loss.backward()
    if plan.gradient_limit < math.inf:
        torch.nn.utils.clip_grad_norm_(network.parameters(), plan.gradient_limit)
    plan.optimiser.step()
    if plan.schedule:
        plan.schedule.step()


def _save(
    path: Path, network: torch.nn.Module, plan: Plan, run: Run, progress: _Progress, best: Tensors
) -> None:
    optimiser = plan.optimiser.state_dict()
    groups = {
        "network": network.state_dict(),
        "best": best,
        "random": {"cpu": torch.get_rng_state()},
        **{f"parameter{index}": state for index, state in optimiser["state"].items()},
    }
    if run.device == "cuda":
        groups["random"]["cuda"] = torch.cuda.get_rng_state()
    settings = {
        "progress": asdict(progress),
        "groups": optimiser["param_groups"],
        "schedule": plan.schedule.state_dict() if plan.schedule else None,
    }
    tensors = {f"{group}/{name}": t.cpu().clone() for group, own in groups.items() for name, t in own.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(tensors, partial := path.with_suffix(".partial"), {"settings": json.dumps(settings)})
    partial.replace(path)


def _restore(path: Path, network: torch.nn.Module, plan: Plan, run: Run) -> tuple[_Progress, Tensors]:
    groups: dict[str, Tensors] = {}
    for key, tensor in load_file(path).items():
        group, name = key.split("/")
        groups.setdefault(group, {})[name] = tensor
    with safe_open(path, "pt") as file:
        settings = json.loads(file.metadata()["settings"])
    network.load_state_dict(groups.pop("network"))
    best, random = groups.pop("best", {}), groups.pop("random")
    torch.set_rng_state(random["cpu"])
    if run.device == "cuda" and "cuda" in random:
        torch.cuda.set_rng_state(random["cuda"])
    state = {int(group.removeprefix("parameter")): own for group, own in groups.items()}
    plan.optimiser.load_state_dict({"state": state, "param_groups": settings["groups"]})
    if plan.schedule:
        plan.schedule.load_state_dict(settings["schedule"])
    progress = _Progress(**settings["progress"])
    log.info("%s resumes after %d steps", plan.name, progress.step)
    return progress, best
