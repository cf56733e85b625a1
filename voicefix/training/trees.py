"""Store, read and apply LightGBM models."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import lightgbm
import numpy as np

from voicefix.errors import InputError
from voicefix.training.logistic import Array

ROWS_AT_ONCE = 50_000  # LightGBM reads a copy, in float32


def read_trees(path: Path) -> lightgbm.Booster:
    try:
        return lightgbm.Booster(model_str=path.read_text(encoding="utf-8"))
    except lightgbm.basic.LightGBMError as error:
        raise InputError(f"{path} is damaged: {error}") from None


def as_text(booster: lightgbm.Booster) -> str:
    """The same whatever `--nj` was, which LightGBM would record."""
    return re.sub(r"\[num_threads: \d+\]", "[num_threads: 1]", booster.model_to_string())


def predict(booster: lightgbm.Booster, table: Array, names: Sequence[str], threads: int = 1) -> Array:
    """Raw scores. Columns are found by name, so that a stored model outlives additions to the table."""
    if not len(table):
        return np.empty(0)
    columns: slice | list[int] = slice(None)
    if (own := feature_names(booster)) != list(names):
        places = {name: place for place, name in enumerate(names)}
        columns = [places[name] for name in own]
    starts = range(0, len(table), ROWS_AT_ONCE)
    blocks = (table[start : start + ROWS_AT_ONCE, columns].astype(np.float32, copy=False) for start in starts)
    return np.concatenate([booster.predict(block, raw_score=True, num_threads=threads) for block in blocks])


@lru_cache(maxsize=16)
def feature_names(booster: lightgbm.Booster) -> list[str]:
    """LightGBM takes longer to list them than to score a turn."""
    return booster.feature_name()
