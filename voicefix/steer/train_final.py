"""Train `final` from a pretrained encoder or from an earlier steering model, then store and calibrate it."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
from pydantic import PositiveInt
from torch.nn import functional

from voicefix.device import mixed_precision
from voicefix.files import write_json
from voicefix.steer.balance import balanced_loss, balanced_size, labels_of
from voicefix.steer.calibration import UNSCALED, store_calibrated
from voicefix.steer.encoder import Encoder, prune_pretrained
from voicefix.steer.mixture import Material, Mixture, Shares
from voicefix.steer.pairs import Pair, read_set
from voicefix.steer.schedule import Schedule, batches, padded, predict
from voicefix.steer.steerer import NETWORK, SETTINGS, SHIPPED, VOCABULARY, Steerer, read_settings
from voicefix.steer.storage import read_network
from voicefix.steer.wordpieces import WordPieces
from voicefix.training.config import Config
from voicefix.training.loop import Run, train

Example = tuple[list[tuple[int, int]], int]  # tokens and turns, then the label


class FinalConfig(Config):
    layers: PositiveInt = 3  # of a pretrained encoder
    shares: Shares
    schedule: Schedule


def train_final(start: str, material: Material, config: FinalConfig, run: Run, output: Path) -> None:
    """`start` is `shipped`, a steering model's folder, or an encoder's name."""
    run.start()
    folder, calibration = SHIPPED if start == "shipped" else Path(start), UNSCALED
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

    store_calibrated(output / "final", encoder, pieces, dev, calibration)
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
        with mixed_precision(run.device):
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
