"""Train `final` from a pretrained encoder or from an earlier steering model, then store and calibrate it."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from pydantic import PositiveInt
from torch.nn import functional

from voicefix.files import write_json
from voicefix.steer.balance import balanced_loss, balanced_places, balanced_size, labels_of
from voicefix.steer.encoder import Encoder, prune_pretrained
from voicefix.steer.mixture import Material, Mixture, Shares
from voicefix.steer.pairs import Pair, read_set
from voicefix.steer.schedule import Schedule, batches, fast_arithmetic, padded, predict
from voicefix.steer.steerer import NETWORK, SETTINGS, SHIPPED, VOCABULARY, Steerer, read_settings
from voicefix.steer.storage import read_network, write_network, write_settings
from voicefix.steer.wordpieces import WordPieces
from voicefix.training.config import Config
from voicefix.training.logistic import fit_logistic
from voicefix.training.loop import Run, train

FEWEST_TO_CALIBRATE = 60  # pairs of dev, half of each class
Example = tuple[list[tuple[int, int]], int]  # tokens and turns, then the label


class FinalConfig(Config):
    layers: PositiveInt = 3  # of a pretrained encoder
    shares: Shares
    schedule: Schedule


def train_final(start: str, material: Material, config: FinalConfig, run: Run, output: Path) -> None:
    """`start` is `shipped`, a steering model's folder, or an encoder's name."""
    run.start()
    folder, calibration = SHIPPED if start == "shipped" else Path(start), (1.0, 0.0)
    if start == "shipped" or (folder / SETTINGS).exists():
        Steerer(folder)  # which names what is wrong with a folder
        (encoder, pieces), calibration = read_network(folder), read_settings(folder)["calibration"]
        (output / "unadapted").mkdir()
        for name in (SETTINGS, NETWORK, VOCABULARY):
            shutil.copyfile(folder / name, output / "unadapted" / name)
    else:
        encoder, vocabulary = prune_pretrained(start, config.layers)
        pieces = WordPieces(vocabulary)
    dev = read_set(material.pairs, "dev")
    mixture = Mixture(material, config.shares, run.seed) if read_set(material.pairs, "train") else None
    steps = _fit(encoder, pieces, mixture, dev, config.schedule, run) if mixture else 0

    write_network(final := output / "final", encoder.eval(), pieces)
    write_settings(final, encoder.shape, calibration)
    if balanced_size(dev) >= FEWEST_TO_CALIBRATE:
        write_settings(final, encoder.shape, calibrate(Steerer(final), dev))
    write_json(
        output / "about.json",
        {"start": folder.name if folder.is_dir() and start != "shipped" else start, "steps": steps},
    )


def _fit(
    encoder: Encoder, pieces: WordPieces, mixture: Mixture, dev: Sequence[Pair], schedule: Schedule, run: Run
) -> int:
    def encode(pair: Pair) -> Example:
        return pieces(pair.first, pair.second), pair.label

    def length(example: Example) -> int:
        return len(example[0])

    def logits(batch: list[Example]) -> torch.Tensor:
        with fast_arithmetic(run.device):
            return encoder(padded([indices for indices, _ in batch], run.device)).float()

    def batch_loss(step: int) -> torch.Tensor:
        found = logits(batch := batch_of(step))
        return functional.binary_cross_entropy_with_logits(
            found, found.new_tensor([label for _, label in batch])
        )

    def dev_loss() -> float:
        return balanced_loss(predict(logits, [*map(encode, dev)], length), labels_of(dev))

    batch_of = batches(lambda number: encode(mixture(number)), schedule.batch, length)
    steps, checked = schedule.steps(mixture.size), dev_loss if balanced_size(dev) else None
    train(encoder.to(run.device), schedule.plan("final", encoder, steps, batch_loss, checked), run)
    return steps


def calibrate(steerer: Steerer, dev: Sequence[Pair]) -> tuple[float, float]:
    """Platt's scaling of the stored network's logits, with the classes level."""
    logits, labels = np.array([[steerer.logit(pair.first, pair.second)] for pair in dev]), labels_of(dev)
    level = balanced_places(labels)
    penalty = len(level) / balanced_size(dev)  # repeating a pair must not make the fit surer
    slope, offset = fit_logistic(logits[level], labels[level].astype(float), penalty)
    return float(slope), float(offset)
