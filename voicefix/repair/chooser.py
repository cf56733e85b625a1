"""The trees of `final`: a ranker chooses the rewrite, and a gate says how likely it is to be wanted."""

from dataclasses import dataclass

import lightgbm
import numpy as np
from numpy.typing import NDArray

from voicefix.repair.features import FEATURES
from voicefix.training.lists import Examples
from voicefix.training.logistic import Array, sigmoid
from voicefix.training.trees import predict

# The gate also reads these as the ranker's average over all candidates, and as the 1-best has them.
AVERAGED = (
    "gains_second",
    "second_fit_gain",
    "over_best",
    "lm_gain",
    "changed_phone_distance",
    "added_words",
)
OF_BEST = ("lm", "unknown_words", "first_probability", "second_fit", "joint_probability", "transcript_count")
GATE_FEATURES = (
    *FEATURES,
    *("ranker_margin", "ranker_probability", "ranker_best_probability"),
    *(f"average_{name}" for name in AVERAGED),
    *(f"best_{name}" for name in OF_BEST),
)


@dataclass(frozen=True)
class Chooser:
    ranker: lightgbm.Booster
    gate: lightgbm.Booster
    calibration: tuple[float, float]  # slope and intercept on the gate's logit

    def __call__(self, examples: Examples) -> tuple[NDArray[np.int64], Array]:
        """For each pair, the place of its rewrite and the gate's probability, which is 0 for no change."""
        places, table = gate_table(examples, predict(self.ranker, examples.features, FEATURES))
        slope, intercept = self.calibration
        return places, np.round(sigmoid(slope * predict(self.gate, table, GATE_FEATURES) + intercept), 6) * (
            places > 0
        )


def gate_table(examples: Examples, scores: Array) -> tuple[NDArray[np.int64], Array]:
    """The ranker's choices, and (pairs, GATE_FEATURES)."""
    if not len(examples.sizes):
        return examples.sizes, np.empty((0, len(GATE_FEATURES)), np.float32)
    places, starts = examples.choose(scores), examples.starts
    chosen = starts + places
    shares = np.exp(scores - examples.for_each_row(np.logaddexp, scores))
    averaged, of_best = (examples.features[:, [*map(FEATURES.index, names)]] for names in (AVERAGED, OF_BEST))
    columns = [
        examples.features[chosen],
        *(scores[chosen] - scores[starts], shares[chosen], shares[starts]),
        np.add.reduceat(averaged * shares[:, None], starts),
        of_best[starts],
    ]
    return places, np.column_stack(columns).astype(np.float32)
