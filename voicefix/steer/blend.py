"""Move a tuned network part of the way back to its pretrained weights (Wortsman et al., 2022).

Long training makes it refuse the extensions of any intent that it has not met. Going back undoes much of
that, and costs little on the intents that it knows.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

import torch

from voicefix.steer.calibration import store_calibrated
from voicefix.steer.encoder import prune_pretrained
from voicefix.steer.pairs import Pair
from voicefix.steer.storage import read_network


def blend(tuned: Path, start: str, share: float, dev: Sequence[Pair], output: Path) -> None:
    """A network that started from a steering model is passed on as it is, since that one was blended."""
    shutil.copytree(tuned, output, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    if (tuned / "unadapted").exists() or not share:
        return
    encoder, pieces = read_network(tuned / "final")
    pretrained, _ = prune_pretrained(start, encoder.shape.layers)
    with torch.no_grad():
        for name, weight in encoder.named_parameters():
            if not name.startswith("head."):
                weight.lerp_(pretrained.get_parameter(name), share)
    # Dev has only known intents, and an offset fitted to them would bring the refusals back.
    store_calibrated(output / "final", encoder, pieces, dev, keep_offset=False)
