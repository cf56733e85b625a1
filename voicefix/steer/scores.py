"""The steering systems, and the files in which each leaves its probabilities for the evaluation."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

SYSTEMS = {
    "first_turn": "Bag of words, turn 1 alone",
    "second_turn": "Bag of words, turn 2 alone",
    "bag_mined": "Bag of words, trained without hard negatives",
    "bag_of_words": "Bag of words",
    "steer": "STEER",
    "steer_plus": "STEER+",
    "unadapted": "final, before it learns from this corpus",
    "final": "Pruned pretrained encoder",
}
Scores = dict[str, np.ndarray]  # for each set


def write_scores(folder: Path, system: str, trial: int, scores: Scores) -> None:
    (folder / "scores").mkdir(exist_ok=True)
    save_file(scores, folder / "scores" / f"{system}.{trial:03d}.safetensors")


def read_scores(folder: Path) -> dict[str, list[Scores]]:
    """For each system that was trained, one entry a seed."""
    found = {name: [*map(load_file, sorted(folder.glob(f"scores/{name}.*")))] for name in SYSTEMS}
    return {name: trials for name, trials in found.items() if trials}
