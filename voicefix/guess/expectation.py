"""A ridge regression from a list and its prompt to the transcript: its words, its length and the whole."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from voicefix.corpus.turn import Turn
from voicefix.files import read_json, write_json
from voicefix.guess.lists import duration, list_posteriors

MOST_CUES, MOST_WORDS, MOST_TRANSCRIPTS = 3000, 400, 200
FEWEST_CASES = 4
PENALTY = 3.0
PROMPT_WEIGHT = 0.3  # a prompt has many words, and they come in fixed phrases
LENGTH = "<length>"


@dataclass(frozen=True)
class Expectation:
    words: dict[str, float]  # the probability that each is in the transcript
    transcripts: dict[str, float]
    length: float


class ExpectationModel:
    """It predicts the departure from the list, so a word that it does not know keeps the list's odds."""

    def __init__(self, folder: Path, scale: float) -> None:
        names = read_json(folder / "expectation.json")
        self._rows = {cue: row for row, cue in enumerate(names["cues"])}
        self._targets: list[str] = names["targets"]
        self._weights = load((folder / "expectation.safetensors").read_bytes())["weights"].astype(np.float32)
        self._scale = scale

    def __call__(self, turn: Turn) -> Expectation:
        posteriors = list_posteriors(turn, self._scale)
        cues = {
            self._rows[cue]: value for cue, value in cues_of(turn, posteriors).items() if cue in self._rows
        }
        changes = (np.array([*cues.values()], np.float32)[:, None] * self._weights[[*cues]]).sum(axis=0)
        expected = _targets(posteriors)
        for column in np.flatnonzero(np.abs(changes) > 0.005).tolist():
            expected[self._targets[column]] += float(changes[column])
        length = expected.pop(LENGTH)
        likely = {name: min(value, 1.0) for name, value in expected.items() if value > 0}
        return Expectation(
            {name: value for name, value in likely.items() if name[0] != "="},
            {name[1:]: value for name, value in likely.items() if name[0] == "="},
            length,
        )


def learn_expectation(turns: Sequence[Turn], scale: float, folder: Path) -> None:
    from scipy.linalg import solve
    from threadpoolctl import threadpool_limits

    cues, truths, heard = _SparseTable(), _SparseTable(), _SparseTable()
    seen: Counter[str] = Counter()
    for turn in turns:
        posteriors = list_posteriors(turn, scale)
        cues.add(own := cues_of(turn, posteriors))
        seen.update(own.keys())
        truths.add(_targets({turn.reference or "": 1.0}))
        heard.add(_targets(posteriors))
    cue_names = _frequent(seen, MOST_CUES)
    words = Counter(word for turn in turns for word in {*turn.best.split(), *(turn.reference or "").split()})
    transcripts = Counter(f"={turn.reference}" for turn in turns)
    targets = [LENGTH, *_frequent(words, MOST_WORDS), *_frequent(transcripts, MOST_TRANSCRIPTS)]
    design = cues.matrix(cue_names)
    departures = truths.matrix(targets) - heard.matrix(targets)
    gram = (design.T @ design).toarray() + PENALTY * np.eye(len(cue_names))
    with threadpool_limits(1):  # the number of threads would change the last digits
        weights = solve(gram, (design.T @ departures).toarray(), assume_a="pos")
    write_json(folder / "expectation.json", {"cues": cue_names, "targets": targets})
    (folder / "expectation.safetensors").write_bytes(save({"weights": np.ascontiguousarray(weights, "f2")}))


def _frequent(counts: Counter[str], most: int) -> list[str]:
    names = sorted(counts, key=lambda name: (-counts[name], name))
    return [name for name in names[:most] if counts[name] >= FEWEST_CASES]


def cues_of(turn: Turn, posteriors: Mapping[str, float]) -> dict[str, float]:
    """The words and word pairs of the list, the prompt and the duration, each with a strength."""
    cues: defaultdict[str, float] = defaultdict(float, {"<bias>": 1.0})
    for text, probability in posteriors.items():
        words = text.split()
        for gram in dict.fromkeys([*words, *map(" ".join, pairwise(["<s>", *words, "</s>"]))]):
            cues[gram] += probability
    # The root lifts the entries far down the list, which still tell what the sound was like.
    cues = defaultdict(float, {cue: math.sqrt(value) for cue, value in cues.items()})
    prompt = [word for word in (turn.prompt or "").lower().split() if any(map(str.isalpha, word))]
    cues |= {f">{word}": PROMPT_WEIGHT for word in prompt}
    if prompt:
        cues[">>" + " ".join(prompt[-3:])] = 1.0
    if seconds := duration(turn):
        cues[f"<{round(3 * math.log(seconds))} long for {min(len(turn.best.split()), 6)}>"] = 1.0
    return cues


def _targets(posteriors: Mapping[str, float]) -> defaultdict[str, float]:
    targets: defaultdict[str, float] = defaultdict(float)
    for text, probability in posteriors.items():
        for name in dict.fromkeys([f"={text}", *text.split()]):
            targets[name] += probability
        targets[LENGTH] += probability * len(text.split())
    return targets


class _SparseTable:
    """Rows of named values, kept in arrays: a dictionary for each would fill memory on a large corpus."""

    def __init__(self) -> None:
        self._columns: defaultdict[str, int] = defaultdict(count().__next__)
        self._values, self._places, self._ends = array("d"), array("q"), array("q", [0])

    def add(self, row: Mapping[str, float]) -> None:
        self._values.extend(row.values())
        self._places.extend(map(self._columns.__getitem__, row))
        self._ends.append(len(self._values))

    def matrix(self, names: Sequence[str]) -> NDArray:
        from scipy.sparse import csr_array

        chosen = [self._columns[name] for name in names]
        shape = len(self._ends) - 1, len(self._columns)
        return csr_array((self._values, self._places, self._ends), shape)[:, chosen].sorted_indices()
