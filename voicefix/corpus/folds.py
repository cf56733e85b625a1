"""Folds of a training set, for features that must not have seen the turn that they describe."""

import logging
import zlib
from collections.abc import Sequence

from voicefix.corpus.turn import Turn

log = logging.getLogger(__name__)

FOLDS = 5


def stable_order(names: set[str]) -> list[str]:
    """A shuffle that depends on the names alone."""
    return sorted(names, key=lambda name: (zlib.crc32(name.encode()), name))


def fold_of_groups(groups: set[str]) -> dict[str, int]:
    return {group: index % FOLDS for index, group in enumerate(stable_order(groups))}


def assign_folds(turns: Sequence[Turn]) -> list[int]:
    """Keep each speaker in one fold; with too few speakers, each dialog; failing that, go by turn."""
    for groups in (
        [turn.speaker or turn.dialog for turn in turns],
        [turn.dialog for turn in turns],
        [turn.id for turn in turns],
    ):
        if len(set(groups)) >= 2 * FOLDS:
            break
    folds = fold_of_groups(set(groups))
    return [folds[group] for group in groups]


def evenly_spread[Item](items: Sequence[Item], most: int) -> list[Item]:
    count = min(most, len(items))
    return [items[place * len(items) // count] for place in range(count)]


def thin_out[Item](items: Sequence[Item], most: int, name: str) -> list[Item]:
    """It bounds the time and the memory of a model that needs no more."""
    if len(items) > most:
        log.info("%s of %s %s are used; --ranker-turns sets that", f"{most:,}", f"{len(items):,}", name)
    return evenly_spread(items, most)
