"""Write every system's predictions, and gather the figures of the paper's sections 7 and 8."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicefix.files import read_json, write_json, write_jsonl
from voicefix.parallel import parallel_map
from voicefix.scoring.bootstrap import middle_95
from voicefix.scoring.detection import detection_figures, share
from voicefix.scoring.wer import word_errors
from voicefix.steer.accuracy import macro, over_seeds, resampled_macro
from voicefix.steer.analysis import boundary_tags, friction_saved
from voicefix.steer.balance import balanced_places, labels_of
from voicefix.steer.pairs import KINDS, RECOGNISED, Pair, read_scored_sets
from voicefix.steer.picture import draw_savings
from voicefix.steer.scores import SYSTEMS, Scores, read_scores
from voicefix.steer.steerer import Steerer

NETWORKS = ("steer", "steer_plus", "final")
PAIRS_AT_ONCE = 500
Trials = Mapping[str, NDArray[np.floating]]  # for each system, its probabilities as (seeds, pairs)


@dataclass(frozen=True)
class Folders:
    pairs: Path
    networks: Path
    models: Path
    spoken: Path | None
    held_out: Path | None  # this step's output for a run that left domains out


def evaluate(folders: Folders, output: Path, seed: int, jobs: int) -> None:
    sets, scores = read_scored_sets(folders.pairs, folders.spoken), read_scores(folders.networks)
    for system in ("unadapted", "final"):
        if (folders.models / system).exists():
            scores[system] = [_serve(folders.models / system, sets, jobs)]
    trials = {name: {s: np.array([own[name] for own in scores[s]]) for s in scores} for name in sets}
    for name, pairs in sets.items():
        for system, own in trials[name].items():
            write_jsonl(output / system / name / "predictions.jsonl", _predictions(pairs, own[0]))

    test, on_test = sets["test"], trials["test"]
    slices = {"unseen": [not pair.seen for pair in test]}
    slices |= {
        f"domain {d}": [pair.domain == d for pair in test]
        for d in sorted({p.domain for p in test if p.domain})
    }
    results = {
        **{
            name: value
            for own in (folders.pairs, folders.networks, folders.models)
            for name, value in _about(own)
        },
        "systems": {system: {"title": SYSTEMS[system], "seeds": len(own)} for system, own in scores.items()},
        "model_bytes": sum(path.stat().st_size for path in (folders.models / "final").iterdir()),
        "sets": {name: _score_set(pairs, trials[name], seed) for name, pairs in sets.items()},
        "slices": {
            name: _score_set(*_select(test, on_test, own), seed) for name, own in slices.items() if any(own)
        },
        "recognised": {
            name: _losses(sets[name], sets[twin], trials[name], trials[twin], seed)
            for name in sets
            if (twin := name + RECOGNISED) in sets
        },
        "steers": _analyse(*_select(test, on_test, [bool(pair.label) for pair in test]), output),
        "held_out": read_json(folders.held_out / "scores.json") if folders.held_out else None,
    }
    write_json(output / "scores.json", results)


def _about(folder: Path) -> list[tuple[str, Any]]:
    return [*read_json(folder / "about.json").items()] if (folder / "about.json").exists() else []


def _serve(model: Path, sets: Mapping[str, Sequence[Pair]], jobs: int) -> Scores:
    """Through the stored model, one pair at a time, as users run it."""
    texts = [*dict.fromkeys((pair.first, pair.second) for pairs in sets.values() for pair in pairs)]
    chunks = [texts[start : start + PAIRS_AT_ONCE] for start in range(0, len(texts), PAIRS_AT_ONCE)]
    found = (
        score for own in parallel_map(partial(_Server, model), chunks, jobs, model.name) for score in own
    )
    scores = dict(zip(texts, found, strict=True))
    return {name: np.array([scores[pair.first, pair.second] for pair in own]) for name, own in sets.items()}


class _Server:
    def __init__(self, model: Path) -> None:
        self._steerer = Steerer(model)

    def __call__(self, texts: Sequence[tuple[str, str]]) -> list[float]:
        return [self._steerer.probability(*own) for own in texts]


def _predictions(pairs: Sequence[Pair], scores: NDArray[np.floating]) -> list[dict[str, Any]]:
    return [
        {
            "first": pair.first,
            "second": pair.second,
            "kind": pair.kind,
            "label": pair.label,
            "score": float(score),
        }
        for pair, score in zip(pairs, scores, strict=True)
    ]


def _select(pairs: Sequence[Pair], trials: Trials, wanted: Sequence[bool]) -> tuple[list[Pair], Trials]:
    places = np.flatnonzero(wanted).tolist()
    return [pairs[place] for place in places], {system: own[:, places] for system, own in trials.items()}


def _right(pairs: Sequence[Pair], trials: Trials) -> dict[str, NDArray[np.bool_]]:
    return {system: (own >= 0.5) == labels_of(pairs) for system, own in trials.items()}


def _score_set(pairs: Sequence[Pair], trials: Trials, seed: int) -> dict[str, Any]:
    labels, kinds, right = labels_of(pairs), np.array([pair.kind for pair in pairs]), _right(pairs, trials)
    resampled = dict(
        zip(right, resampled_macro(pairs, [own.mean(0) for own in right.values()], seed).T, strict=True)
    )
    parts = {"steers": labels == 1, "others": labels == 0} | {k: kinds == k for k in KINDS if k in kinds}
    level = balanced_places(labels)
    systems: dict[str, Any] = {
        system: {
            "macro": over_seeds([macro(labels, trial) for trial in own]),
            "interval": middle_95(resampled[system]),
            "accuracy": {
                name: over_seeds([share(trial[part]) for trial in own]) for name, part in parts.items()
            },
            "calibration_error": detection_figures(labels[level] == 1, trials[system][0, level])[
                "calibration_error"
            ],
        }
        for system, own in right.items()
    }
    ratio = None
    if (accuracy := systems.get("steer", {"macro": [None]})["macro"][0]) not in (None, 100):
        erring = resampled["steer"] < 100
        ratios = (100 - resampled["final"][erring]) / (100 - resampled["steer"][erring])
        ratio = [100 * (100 - systems["final"]["macro"][0]) / (100 - accuracy), middle_95(100 * ratios)]
    sizes = {name: int(part.sum()) for name, part in parts.items()}
    return {"pairs": sizes, "systems": systems, "final_errors_as_share_of_steer": ratio}


def _losses(
    said: Sequence[Pair], heard: Sequence[Pair], clean: Trials, noisy: Trials, seed: int
) -> dict[str, Any]:
    """The fall in macro accuracy, from the transcripts to the recogniser's words for the same pairs."""
    before, after = _right(said, clean), _right(said, noisy)
    falls = {system: before[system].mean(0) - after[system].mean(0) for system in before}
    intervals = map(middle_95, resampled_macro(said, [*falls.values()], seed).T)
    texts = [
        (a, b)
        for p, q in zip(said, heard, strict=True)
        for a, b in ((p.first, q.first), (p.second, q.second))
    ]
    errors = sum(word_errors(reference, text) for reference, text in texts)
    return {
        "wer": 100 * errors / sum(len(reference.split()) for reference, _ in texts),
        "loss": {s: [macro(labels_of(said), falls[s]), own] for s, own in zip(falls, intervals, strict=True)},
    }


def _analyse(steers: Sequence[Pair], trials: Trials, output: Path) -> dict[str, Any] | None:
    if not steers:
        return None
    detected = {system: own >= 0.5 for system, own in trials.items()} | {
        "upper_bound": np.ones((1, len(steers)), bool)
    }
    saved = {system: friction_saved(steers, own) for system, own in detected.items()}  # each (seeds, steers)
    draw_savings({system: saved[system][1] for system in NETWORKS if system in saved}, output / "savings.png")
    return {
        "saved": {
            system: {
                "words": over_seeds([*words.mean(1)]),
                "fraction": over_seeds([*100 * fractions.mean(1)]),
            }
            for system, (words, fractions) in saved.items()
        },
        "boundaries": boundary_tags(steers),
    }
