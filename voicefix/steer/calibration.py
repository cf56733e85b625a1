"""Store `final`, and fit the scaling that turns its logits into probabilities."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from voicefix.steer.balance import balanced_places, balanced_size, labels_of
from voicefix.steer.encoder import Encoder
from voicefix.steer.pairs import Pair
from voicefix.steer.steerer import Steerer
from voicefix.steer.storage import write_network, write_settings
from voicefix.steer.wordpieces import WordPieces
from voicefix.training.logistic import fit_logistic

FEWEST_TO_CALIBRATE = 60  # pairs of dev, half of each class
UNSCALED = (1.0, 0.0)


def store_calibrated(
    folder: Path,
    encoder: Encoder,
    pieces: WordPieces,
    dev: Sequence[Pair],
    fallback: tuple[float, float] = UNSCALED,
    keep_offset: bool = True,
) -> None:
    """Platt's scaling of the stored network's logits, with the classes level. On a small dev, `fallback`."""
    write_network(folder, encoder.eval(), pieces)
    write_settings(folder, encoder.shape, fallback)
    if (size := balanced_size(dev)) < FEWEST_TO_CALIBRATE:
        return
    steerer = Steerer(folder)
    logits, labels = np.array([[steerer.logit(pair.first, pair.second)] for pair in dev]), labels_of(dev)
    level = balanced_places(labels)
    penalty = len(level) / size  # repeating a pair must not make the fit surer
    slope, offset = fit_logistic(logits[level], labels[level].astype(float), penalty)
    write_settings(folder, encoder.shape, (float(slope), float(offset) if keep_offset else 0.0))
