"""The detector's examples as they are stored: one row a pair, and one row a paired word."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicefix.files import read_json, read_jsonl, write_json, write_jsonl

ARRAYS = ("features", "reversed_features", "hidden_change", "stress_features")


@dataclass(frozen=True)
class PairRecord:
    split: str
    first: str
    second: str
    speaker: str  # or the dialog, where the speaker is unknown
    label: int | None
    fold: int | None
    simulated: bool
    selected: bool  # by the paper's test for a repeat
    words: list[str]  # of the second turn
    paired: list[int]  # the places of those that have a counterpart in the first
    stressed: list[int] | None  # the places of those known to be stressed


@dataclass(frozen=True)
class PairExamples:
    about: dict[str, Any]  # has_audio, aligned_to, and `labels`: their source in each split
    records: list[PairRecord]
    features: NDArray[np.float32]  # (pairs, PAIR_FEATURES)
    reversed_features: NDArray[np.float32]  # the same with the takes swapped; for positives only
    hidden_change: NDArray[np.float32]  # (pairs, as many as the recogniser gives, perhaps none)
    stress_features: NDArray[np.float32]  # (paired words, STRESS_FEATURES)

    @classmethod
    def read(cls, folder: Path) -> PairExamples:
        records = [PairRecord(**record) for record in read_jsonl(folder / "pairs.jsonl")]
        return cls(read_json(folder / "about.json"), records, *(np.load(folder / f"{n}.npy") for n in ARRAYS))

    def write(self, folder: Path) -> None:
        write_json(folder / "about.json", self.about)
        write_jsonl(folder / "pairs.jsonl", map(asdict, self.records))
        for name in ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))

    def column(self, name: str) -> np.ndarray:
        """A field of every record. A missing label or fold is NaN."""
        return np.array(
            [getattr(r, name) for r in self.records], float if name in ("label", "fold") else None
        )

    def pair_of_word(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self.records)), [len(record.paired) for record in self.records])

    def word_labels(self) -> NDArray[np.float64]:
        """NaN where the stress is unknown."""
        labels = (
            None if r.stressed is None else place in r.stressed for r in self.records for place in r.paired
        )
        return np.array(list(labels), float)
