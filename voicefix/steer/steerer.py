"""The system `final`, as it is stored and served. It needs no torch."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from voicefix.corpus.text import normalise
from voicefix.corpus.turn import MOST_WORDS, Turn
from voicefix.errors import InputError
from voicefix.files import read_lines, read_versioned
from voicefix.shipped import ENGLISH
from voicefix.steer.merge import merge
from voicefix.steer.wordpieces import WordPieces

FORMAT = 1
SETTINGS, NETWORK, VOCABULARY = "steerer.json", "network.onnx", "vocabulary.txt"
SHIPPED = ENGLISH / "steer"


@dataclass(frozen=True)
class Steering:
    request: str  # what to act on: both turns merged if turn 2 steers, and otherwise turn 2
    score: float  # the probability of a steer, where steers and other follow-ups are equally common
    steers: bool


class Steerer:
    def __init__(self, folder: Path | str = SHIPPED) -> None:
        """`folder` is one that stage 6 wrote: `exp/<corpus>/steer_models/final`."""
        folder = Path(folder)
        self._slope, self._offset = read_settings(folder)["calibration"]
        self._pieces = read_pieces(folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a pair is too little work to share
        options.log_severity_level = 3  # errors only: it warns of each constant that it cannot fold
        try:
            self._session = onnxruntime.InferenceSession(folder / NETWORK, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise InputError(f"{folder / NETWORK} is missing or damaged") from error

    def __call__(self, first: Turn | str, second: Turn | str) -> Steering:
        """Of a `Turn`, the 1-best is read."""
        first, second = _words(first), _words(second)
        score = self.probability(first, second)
        return Steering(merge(first, second) if score >= 0.5 else second, score, score >= 0.5)

    def follow(self, turns: Iterable[Turn | str]) -> Iterator[Steering]:
        """One answer for each turn of a dialog. Each is judged against the whole request so far."""
        request = ""
        for turn in turns:
            yield (steering := self(request, turn))
            if steering.request:  # a turn in which nothing was heard ends no request
                request = " ".join(steering.request.split()[-MOST_WORDS:])

    def probability(self, first: str, second: str) -> float:
        """For normalised texts."""
        if not first or not second:
            return 0.0
        return (1 + math.tanh((self._slope * self.logit(first, second) + self._offset) / 2)) / 2

    def logit(self, first: str, second: str) -> float:
        """The network's own, before calibration."""
        return float(self._session.run(None, {"indices": np.array([self._pieces(first, second)])})[0][0])


def read_settings(folder: Path) -> dict[str, Any]:
    if not (folder / SETTINGS).is_file():
        raise InputError(f"{folder} is no steering model; stage 6 writes steer_models/final")
    return read_versioned(folder / SETTINGS, FORMAT)


def read_pieces(folder: Path) -> WordPieces:
    return WordPieces([piece for _, piece in read_lines(folder / VOCABULARY)])


def _words(turn: Turn | str) -> str:
    text = turn.best if isinstance(turn, Turn) else turn
    if (count := len(text.split())) > MOST_WORDS:
        raise InputError(f"a turn has {count} words; the limit is {MOST_WORDS}")
    return text if isinstance(turn, Turn) else normalise(text)
