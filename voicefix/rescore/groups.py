"""The rows of the results, each of which includes those above it, and their work on one turn.

To add a row, write a FeatureGroup and add it to GROUPS.
"""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.query import Query
from voicefix.rescore import channel, context, lattice, neural, paper, sources
from voicefix.rescore.lessons import within_limit
from voicefix.rescore.sheet import FeatureGroup, Models, Sheet

GROUPS: list[type[FeatureGroup]] = [
    *(paper.Standard, paper.Hyperarticulation, paper.QuerySimilarity, paper.CandidateEqualsPrevious),
    *(context.Context, channel.Channel, neural.Neural),
    *(
        sources.LearnedEdits,
        sources.SoundAlikes,
        sources.Recombinations,
        sources.EarlierTurns,
        sources.Corrections,
    ),
    neural.Acoustic,
    lattice.FromLattice,
]


@dataclass(frozen=True)
class Described:
    texts: list[str]
    sizes: list[int]  # for each group, how many of the texts its system chooses among
    columns: tuple[str, ...]  # as "system.feature"
    table: NDArray[np.float32]  # (texts, columns)

    def select(self, columns: dict[str, int]) -> NDArray[np.float32]:
        """(texts, columns), given each column's place. What this turn lacks is missing."""
        table = np.full((len(self.texts), len(columns)), np.nan, np.float32)
        own = [place for place, name in enumerate(self.columns) if name in columns]
        table[:, [columns[self.columns[place]] for place in own]] = self.table[:, own]
        return table


class Describer:
    """The same code describes a turn for training and for serving."""

    def __init__(self, folder: Path, groups: Collection[type[FeatureGroup]]) -> None:
        self._models = Models(folder)
        self._groups = [group(self._models) for group in groups]
        self._layouts: dict[tuple[str, ...], tuple[str, ...]] = {}  # so that turns share one copy

    def __call__(self, query: Query, log_posteriors: NDArray[np.float32] | None = None) -> Described:
        sheet = Sheet(query, self._models, log_posteriors)
        lacking = {"previous turn": sheet.previous is None, "audio": log_posteriors is None}
        lacking["lattice"] = sheet.turn.lattice is None
        short, sizes, active = within_limit(sheet.turn), [], []
        for group in self._groups:
            if (short or group.reads_long_turns) and not lacking.get(group.needs or ""):
                sheet.add(group.system, group.propose(sheet))
                active.append(group)
            sizes.append(len(sheet.texts))
        features = {f"{g.system}.{name}": values for g in active for name, values in g(sheet).items()}
        table = np.empty((len(features), len(sheet.texts)), np.float32)
        for row, values in zip(table, features.values(), strict=True):
            row[:] = values
        # Rounding keeps a sum's last digits, which vary with the other candidates, from deciding a split.
        columns = tuple(features)
        return Described(sheet.texts, sizes, self._layouts.setdefault(columns, columns), table.T.round(3))
