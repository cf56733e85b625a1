"""Write every system's rewrites, and score them with the thresholds that dev chooses."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from voicefix.files import read_json, write_json, write_jsonl
from voicefix.parallel import parallel_map
from voicefix.repair.curve import FALSE_ALARM_LIMIT, Outcomes, summarise, trace
from voicefix.repair.pairs import RepairPair, read_repair_pairs, within_limit
from voicefix.repair.repairer import read_chooser
from voicefix.repair.systems import RANKED, TITLES, Folders, Rewrites, run_system
from voicefix.scoring.detection import detection_figures, share
from voicefix.scoring.wer import word_errors

SETS = ("dev", "test", "control", "typed_test")
CURVE_RATES = (0.5, 1, 2, 3, 5, 10, 20, 50, 100)
PAIRS_WORTH_A_PROCESS = 3000
PAPERS_FORMS = ("bare", "opener")  # what the paper's networks train on


def evaluate(folders: Folders, output: Path, seed: int, jobs: int) -> dict[str, Outcomes]:
    """Return each system's outcomes on test."""
    sets = {
        name: pairs for name in SETS if (pairs := read_repair_pairs(folders.pairs, name)) or name in SETS[:2]
    }
    systems = [system for system in TITLES if folders.has(system)]
    work = list(product(systems, sets))
    jobs = min(jobs, 1 + sum(map(len, sets.values())) // PAIRS_WORTH_A_PROCESS)
    found = dict(
        zip(work, parallel_map(partial(partial, run_system, folders), work, jobs, "rewriting"), strict=True)
    )
    outcomes = {name: {s: _outcomes(pairs, found[s, name]) for s in systems} for name, pairs in sets.items()}
    thresholds = {
        system: read_chooser(folders.models / system)[1]
        if system in RANKED
        else trace(outcomes["dev"][system]).loosest_within(FALSE_ALARM_LIMIT)
        for system in systems
    }
    for (system, name), rewrites in found.items():
        _write_rewrites(output / system / name, sets[name], rewrites, thresholds[system])
    scores = {
        "systems": {system: TITLES[system] for system in systems},
        "thresholds": thresholds,
        "sets": {name: _score(pairs, outcomes[name], thresholds, seed) for name, pairs in sets.items()},
        "retrieval": read_json(folders.embeddings / "retrieval.json"),
    }
    write_json(output / "scores.json", scores)
    return outcomes["test"]


def _write_rewrites(
    folder: Path, pairs: Sequence[RepairPair], found: Rewrites, threshold: float | None
) -> None:
    least = math.inf if threshold is None else threshold
    records = (
        {
            "id": pair.second.id,
            "rewrite": text,
            "score": score,
            "applied": text != pair.first.best and score >= least,
        }
        for pair, text, score in zip(pairs, *found, strict=True)
    )
    write_jsonl(folder / "rewrites.jsonl", records)


def _outcomes(pairs: Sequence[RepairPair], found: Rewrites) -> Outcomes:
    rows = [
        (
            pair.correction,
            *(word_errors(pair.first.reference or "", text) for text in (pair.first.best, rewrite)),
            rewrite != pair.first.best,
            score,
        )
        for pair, rewrite, score in zip(pairs, *found, strict=True)
        if pair.correction is not None
    ]
    kinds = (bool, np.int64, np.int64, bool, float)
    return Outcomes(*(np.array([row[field] for row in rows], kind) for field, kind in enumerate(kinds)))


def _score(
    pairs: Sequence[RepairPair],
    outcomes: Mapping[str, Outcomes],
    thresholds: Mapping[str, float | None],
    seed: int,
) -> dict[str, Any]:
    labelled = [pair for pair in pairs if pair.correction is not None]
    groups = [pair.first.dialog for pair in labelled]
    corrections = np.array([pair.correction for pair in labelled], bool)
    forms = np.array([pair.form for pair in labelled], str)
    misheard_again = corrections & np.array(
        [pair.second.reference not in (None, pair.second.best) for pair in labelled], bool
    )
    needed = {form: corrections & (forms == form) for form in sorted({*forms[corrections]})}
    needless = {form: ~corrections & (forms == form) for form in sorted({*forms[~corrections]})}
    needed |= {"misheard_again": misheard_again} if misheard_again.any() else {}
    ungated = {"all": corrections, "papers_forms": corrections & np.isin(forms, PAPERS_FORMS)}
    ungated = {name: members for name, members in ungated.items() if members.any()}

    systems = {}
    for system, own in outcomes.items():
        applied, curve = own.applied(thresholds[system]), trace(own)
        removed = applied * (own.before - own.after)
        systems[system] = summarise(own, thresholds[system], groups, seed) | {
            "curve": [None if math.isnan(werr := curve.at_rate(rate)) else werr for rate in CURVE_RATES],
            "werr_by_form": {
                form: 100 * removed[of].sum() / own.before[of].sum() for form, of in needed.items()
            },
            "werr_ungated": {name: trace(own.select(of)).werr[-1] for name, of in ungated.items()},
            "false_alarms_by_form": {form: share(applied[of]) for form, of in needless.items()},
        }
        if system in RANKED:
            figures = detection_figures(own.wanted[own.changed], own.scores[own.changed])
            systems[system]["calibration_error"] = figures["calibration_error"]
    return {
        "generated": any(pair.generated for pair in pairs),
        "pairs": len(labelled),
        "corrections": int(corrections.sum()),
        "errors": sum(word_errors(pair.first.reference or "", pair.first.best) for pair in labelled),
        "without_reference": len(pairs) - len(labelled),
        "too_long": sum(not within_limit(pair.first, pair.second) for pair in pairs),
        "curve_rates": CURVE_RATES,
        "needed": {form: int(members.sum()) for form, members in needed.items()},
        "ungated": {name: int(members.sum()) for name, members in ungated.items()},
        "needless": {form: int(members.sum()) for form, members in needless.items()},
        "systems": systems,
    }
