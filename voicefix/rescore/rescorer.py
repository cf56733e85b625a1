"""The system `final`, as it is stored and served. It needs no torch."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from voicefix.corpus.query import Query, queries_of
from voicefix.corpus.turn import Turn
from voicefix.errors import InputError
from voicefix.files import read_versioned, write_json
from voicefix.rescore.groups import GROUPS, Describer
from voicefix.rescore.ranker import Ranker
from voicefix.rescore.systems import ROLES, System, role_of
from voicefix.training.lists import Examples

FORMAT = 1
FINAL, SETTINGS = "final", "rescorer.json"


class Rescorer:
    def __init__(self, folder: Path | str) -> None:
        """`folder` is one that stage 7 wrote: `exp/<corpus>/rescore_models/final`."""
        folder = Path(folder)
        settings = _read_settings(folder)
        self._threads = ThreadpoolController().select(user_api="blas")
        loaded = {own["system"]: _Served(folder, **own) for own in settings if own}
        self._by_role = [loaded[own["system"]] if own else None for own in settings]

    def __call__(self, query: Query, log_posteriors: NDArray[np.float32] | None = None) -> str:
        """The turn's text. Its lists have to be normalised and best first already.

        `log_posteriors` (frames, tokens) are from the recogniser that decoded train.
        """
        served = self._by_role[role_of(query.turn, log_posteriors is not None)]
        with self._threads.limit(limits=1):  # as in the recipe
            return served(query, log_posteriors) if served else query.turn.best

    def rescore(self, turns: Iterable[Turn]) -> Iterator[str]:
        """A text for each turn, from its list and the turns before it. Dialogs may be interleaved."""
        return map(self, queries_of([*turns]))


class _Served:
    def __init__(self, folder: Path, system: str, groups: Sequence[str], margin: float) -> None:
        known = {group.system: group for group in GROUPS}
        if unknown := [name for name in groups if name not in known]:
            raise InputError(f"{folder} needs the feature group {unknown[0]}, which this voicefix lacks")
        self._describe = Describer(folder, [known[name] for name in groups])
        self._ranker = Ranker.read(folder, system, margin)
        self._columns = {name: place for place, name in enumerate(self._ranker.trees.feature_name())}

    def __call__(self, query: Query, log_posteriors: NDArray[np.float32] | None) -> str:
        described = self._describe(query, log_posteriors)
        size = len(described.texts)
        (place,) = self._ranker(
            Examples(described.select(self._columns), np.zeros(size, int), np.array([size]))
        )
        return str(described.texts[place])


def write_rescorer(
    folder: Path, models: Path, rankers: Path, systems: Sequence[System], chosen: Sequence[System | None]
) -> None:
    """`systems` are the rows in order, and `chosen` has one for each role. None stands for the first pass."""
    settings: dict[str, object] = {"format": FORMAT, **dict.fromkeys(ROLES)}
    if any(chosen):
        shutil.copytree(models, folder)
    for role, system in zip(ROLES, chosen, strict=True):
        if system:
            groups = [own.name for own in systems[: systems.index(system) + 1]]
            settings[role] = {"system": system.name, "groups": groups, "margin": system.margin}
            shutil.copy(rankers / f"{system.name}.txt", folder)
    write_json(folder / SETTINGS, settings)


def chosen_systems(folder: Path) -> list[str]:
    """The row that serves each role."""
    return [own["system"] if own else "first_pass" for own in _read_settings(folder)]


def _read_settings(folder: Path) -> list[dict | None]:
    """For each role. A file need not name the last."""
    if not (folder / SETTINGS).is_file():
        raise InputError(f"{folder} is no rescoring model; stage 7 writes rescore_models/final")
    settings = read_versioned(folder / SETTINGS, FORMAT)
    settings.setdefault("with_lattice", settings["with_audio"])
    return [settings[role] for role in ROLES]
