"""The system `final`, as it is stored and served. It needs no torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from voicefix.corpus.text import normalise
from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.errors import InputError
from voicefix.files import read_versioned, replace_text, write_json
from voicefix.guess.evidence import EVIDENCE
from voicefix.guess.knowledge import Knowledge
from voicefix.repair.chooser import Chooser
from voicefix.repair.features import PairDescriber, Search
from voicefix.shipped import ENGLISH
from voicefix.training.lists import Examples
from voicefix.training.trees import as_text, read_trees

FORMAT = 1
SETTINGS = "repairer.json"
SHIPPED = ENGLISH / "repair"


@dataclass(frozen=True)
class Rewrite:
    rewrite: str  # turn 1, as it would be if turn 2 is a correction
    score: float  # the probability that it is one, and that the rewrite has fewer errors
    applied: bool  # whether the score passes the threshold chosen on dev


class Repairer:
    def __init__(self, folder: Path | str = SHIPPED) -> None:
        """`folder` is one that stage 5 wrote: `exp/<corpus>/repair_models/final`."""
        folder = Path(folder)
        self._chooser, self._threshold = read_chooser(folder)
        settings = read_versioned(folder / SETTINGS, FORMAT)
        weights = np.array([settings["guesser"].get(name, 0.0) for name in EVIDENCE])
        self.knowledge = Knowledge(folder / "knowledge")
        self._describe = PairDescriber(self.knowledge, weights, Search(**settings["search"]))

    def __call__(self, first: Turn | str, second: Turn | str) -> Rewrite:
        """A text is normalised here. A turn's list has to be normalised and best first already."""
        candidates = self._describe(_as_turn(first), _as_turn(second))
        size = len(candidates.texts)
        (place,), (score,) = self._chooser(
            Examples(candidates.features, np.zeros(size, int), np.array([size]))
        )
        applied = place > 0 and self._threshold is not None and score >= self._threshold
        return Rewrite(candidates.texts[place], float(score), bool(applied))


def _as_turn(turn: Turn | str) -> Turn:
    return turn if isinstance(turn, Turn) else Turn("", "", nbest=(Hypothesis(normalise(turn)),))


def write_chooser(folder: Path, chooser: Chooser, threshold: float | None, describer: dict[str, Any]) -> None:
    settings = {"threshold": threshold, "calibration": chooser.calibration, **describer}
    write_json(folder / SETTINGS, {"format": FORMAT, **settings})
    replace_text(folder / "ranker.txt", as_text(chooser.ranker))
    replace_text(folder / "gate.txt", as_text(chooser.gate))


def read_chooser(folder: Path) -> tuple[Chooser, float | None]:
    """With its threshold, which is None if no rewriting gained on dev."""
    if not (folder / SETTINGS).is_file():
        raise InputError(f"{folder} is no repair model; stage 5 writes repair_models/final")
    settings = read_versioned(folder / SETTINGS, FORMAT)
    ranker, gate = (read_trees(folder / name) for name in ("ranker.txt", "gate.txt"))
    return Chooser(ranker, gate, tuple(settings["calibration"])), settings["threshold"]
