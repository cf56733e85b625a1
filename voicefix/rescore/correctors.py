"""Train a corrector on all of train, and one without each fold."""

from functools import partial
from pathlib import Path

from voicefix.corrector.config import CorrectorConfig
from voicefix.device import choose_device
from voicefix.errors import NotApplicable
from voicefix.parallel import parallel_map
from voicefix.rescore.lessons import EXTRA, OTHER_LISTS, OWN, WITHOUT, Lessons, folder_name

FEWEST_TURNS = 100


def train_correctors(
    lessons: Lessons,
    config: CorrectorConfig,
    output: Path,
    seed: int,
    device: str,
    jobs: int,
    checkpoints: Path,
) -> None:
    if not config.members:
        raise NotApplicable("its settings ask for no corrector")
    if min(len(lessons.without(fold).heard) for fold in WITHOUT) < FEWEST_TURNS:
        raise NotApplicable(f"the corrector needs {FEWEST_TURNS} training turns outside each fold")
    work = partial(_train, lessons, config, output, seed, choose_device(device), checkpoints)
    list(parallel_map(partial(partial, work), WITHOUT, jobs, "correctors"))


def _train(
    lessons: Lessons,
    config: CorrectorConfig,
    output: Path,
    seed: int,
    device: str,
    checkpoints: Path,
    fold: int | None,
) -> None:
    from voicefix.corrector.training import train_corrector  # only workers pay for importing torch
    from voicefix.training.loop import Run

    own = lessons.without(fold)
    queries = own.queries(OWN), own.queries(OTHER_LISTS, EXTRA)
    train_corrector(*queries, own.scale, config, Run(seed, device, checkpoints), output / folder_name(fold))
