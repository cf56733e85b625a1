"""The rankers to train, each with its part of a split's table of candidates."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from voicefix.files import read_json, read_jsonl, write_json
from voicefix.training.lists import Examples

MODELS = "models"
CANDIDATES, SIZES, HEARD, RESAMPLED = "candidates.jsonl.gz", "system_sizes.npy", "has_audio.npy", "groups.npy"


@dataclass(frozen=True)
class System:
    name: str
    title: str
    columns: list[str]  # the first columns of the feature table
    place: int | None = None  # among the groups that the table was made with
    needs_audio: bool = False
    skipped: str | None = None  # why the corpus cannot feed it
    margin: float = 0.0  # its ranker's, once that is trained


def write_systems(folder: Path, systems: Sequence[System]) -> None:
    write_json(folder / "systems.json", [asdict(system) for system in systems])


def read_systems(folder: Path) -> list[System]:
    return [System(**record) for record in read_json(folder / "systems.json")]


class Table:
    """One split's candidates. A system's own are the first few of each turn's."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.whole = folder, Examples.read(folder)
        self._sizes = np.load(folder / SIZES)
        self.has_audio: NDArray[np.bool_] = np.load(folder / HEARD)
        self.groups: NDArray[np.int64] = np.load(folder / RESAMPLED)  # each turn's dialog or speaker

    def of(self, system: System) -> Examples:
        return self.first(self._sizes[:, system.place], len(system.columns))

    def first(self, counts: ArrayLike, columns: int) -> Examples:
        """So many candidates of each turn, with so many columns."""
        whole, sizes = self.whole, np.asarray(counts, np.int64)
        rows = np.arange(len(whole.errors)) < np.repeat(whole.starts + sizes, whole.sizes)
        features = whole.features[:, :columns]
        return Examples(features if rows.all() else features[rows], whole.errors[rows], sizes)

    def texts(self) -> list[list[str]]:
        return list(read_jsonl(self._folder / CANDIDATES))
