"""The figures of one table: several systems' errors on the same turns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.turn import Turn
from voicefix.scoring.bootstrap import compare_systems
from voicefix.scoring.significance import p_value

Errors = Mapping[str, NDArray[np.int64]]  # for each system, its errors on each turn


def compare(
    errors: Errors, rivals: Mapping[str, str], words: int, groups: NDArray, seed: int
) -> dict[str, Any]:
    """The first system is the baseline. A system in `rivals` is also tested against the one named there."""
    baseline = next(iter(errors))
    correct = errors[baseline] == 0
    systems = {}
    for name, score in compare_systems(errors, baseline, words, groups.tolist(), seed).items():
        systems[name] = asdict(score) | {
            "broken": 100 * float(np.mean(errors[name][correct] > 0)) if correct.any() else None,
            "p": p_value(errors[name] - errors[rivals[name]], groups, seed) if name in rivals else None,
        }
    return {"turns": len(correct), "words": words, "correct_turns": int(correct.sum()), "systems": systems}


def resampling_groups(turns: Sequence[Turn]) -> tuple[str, NDArray[np.int64]]:
    """Dialogs, if any. Lone turns go by speaker, since one speaker's errors are not independent."""
    unit, names = "dialogs", [turn.dialog for turn in turns]
    if len(set(names)) == len(turns):
        speakers = [turn.speaker or turn.dialog for turn in turns]
        unit, names = ("speakers", speakers) if 1 < len(set(speakers)) < len(turns) else ("turns", names)
    return unit, np.unique(np.array(names, str), return_inverse=True)[1]
