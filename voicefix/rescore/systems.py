"""The rankers to train, each with its part of a split's table of candidates."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from voicefix.corpus.turn import Turn
from voicefix.files import read_json, write_json
from voicefix.training.candidates import read_candidate_texts
from voicefix.training.lists import Examples

MODELS = "models"
SIZES, ROLES_OF_TURNS, RESAMPLED = "system_sizes.npy", "roles.npy", "groups.npy"
# `final` has a system for each kind of turn: a ranker cannot do without what it always had in training.
ROLES = ("text_only", "with_audio", "with_lattice")
NEEDS = (None, "audio", "lattice")  # what each role has beyond the one before


def role_of(turn: Turn, has_posteriors: bool) -> int:
    return 0 if not has_posteriors else 2 if turn.lattice else 1


@dataclass(frozen=True)
class System:
    name: str
    title: str
    columns: list[str]  # the first columns of the feature table
    place: int | None = None  # among the groups that the table was made with
    role: int = 0  # the first that it can serve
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
        self.roles: NDArray[np.int64] = np.load(folder / ROLES_OF_TURNS)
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
        return [*read_candidate_texts(self._folder)]
