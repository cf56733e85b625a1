"""Write the detectors' predictions, and score them: Table 3, importances and the stressed word."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from voicefix.corpus.turn import SPLITS
from voicefix.files import read_json, write_json, write_jsonl
from voicefix.hyperarticulation.detector import Detector
from voicefix.hyperarticulation.features import STRESS_FEATURES
from voicefix.hyperarticulation.fit import Mask
from voicefix.hyperarticulation.systems import PRETRAINED_TITLE, SYSTEMS
from voicefix.hyperarticulation.tables import PairExamples, PairRecord
from voicefix.scoring.bootstrap import compare_systems
from voicefix.scoring.detection import detection_figures, share
from voicefix.training.logistic import Array

FEATURES_LISTED = 10

Figures = dict[str, Any]


def evaluate(source: Path, detectors: Path, output: Path, seed: int) -> None:
    examples, choice = PairExamples.read(source), read_json(detectors / "choice.json")
    with np.load(detectors / "logits.npz") as arrays:
        scores = {name: expit(logits) for name, logits in arrays.items()}  # (forward and reversed, pairs)
    stress = _by_pair(examples, np.load(detectors / "stress.npy"))
    splits, labelled = examples.column("split"), ~np.isnan(examples.column("label"))

    figures = {}
    for split in SPLITS:
        own = np.flatnonzero((splits == split) & ~examples.column("simulated"))
        outputs = (_output(examples.records[i], scores["final"][0, i], stress[i]) for i in own)
        write_jsonl(output / "final" / split / "pairs.jsonl", outputs)
        scored = (splits == split) & labelled
        if split != "train" and scored.any():
            for name, (forward, _) in scores.items():
                predictions = (_prediction(examples.records[i], forward[i]) for i in np.flatnonzero(scored))
                write_jsonl(output / name / split / "predictions.jsonl", predictions)
            figures[split] = _score(examples, scored, scores, seed)
            figures[split]["stressed_word"] = _score_stress(examples, scored, stress)

    titles = {system.name: system.title for system in SYSTEMS} | {"pretrained": PRETRAINED_TITLE}
    titles["final"] = "Chosen: " + ", ".join(choice["final"])
    summary = {
        "systems": {name: titles[name] for name in scores},
        "splits": figures,
        "importances": {
            name: _importances(detectors / name) for name in ("paper", "extended") if name in scores
        },
    }
    write_json(output / "scores.json", examples.about | choice | summary)


def _by_pair(examples: PairExamples, values: Array) -> list[Array]:
    return np.split(values, np.cumsum([len(record.paired) for record in examples.records])[:-1])


def _prediction(record: PairRecord, score: float) -> Figures:
    ids = {"first": record.first, "second": record.second, "speaker": record.speaker}
    return ids | {"label": record.label, "score": float(score)}


def _output(record: PairRecord, score: float, stress: Array) -> Figures:
    """What later stages may use: no label is in it."""
    by_place = dict(zip(record.paired, stress.tolist(), strict=True))
    words = [
        {"word": word, "stress": None if math.isnan(p := by_place.get(place, math.nan)) else round(p, 4)}
        for place, word in enumerate(record.words)
    ]
    return {
        "first": record.first,
        "second": record.second,
        "selected": record.selected,
        "score": round(float(score), 4) if record.paired else None,
        "words": words if np.isfinite(stress).any() else None,
    }


def _score(examples: PairExamples, pairs: Mask, scores: Mapping[str, Array], seed: int) -> Figures:
    labels, folds = examples.column("label")[pairs] == 1, examples.column("fold")[pairs]
    speakers = examples.column("speaker")[pairs].tolist()
    errors = {
        name: ((forward[pairs] >= 0.5) != labels).astype(np.int64) for name, (forward, _) in scores.items()
    }
    # Accuracy is the error reduction against a detector that is always wrong.
    accuracies = compare_systems(
        errors | {"": np.ones(len(labels), np.int64)}, "", len(labels), speakers, seed
    )
    gains = compare_systems(errors, "paper", len(labels), speakers, seed) if "paper" in errors else {}
    systems = {}
    for name, (forward, backward) in scores.items():
        systems[name] = detection_figures(labels, forward[pairs]) | {
            "accuracy_interval": accuracies[name].werr_interval,
            "fewer_errors": gains[name].werr if gains else None,
            "fewer_errors_interval": gains[name].werr_interval if gains else None,
            "reversed_alarms": share(backward[pairs][labels] >= 0.5),
            "folds": dict(_fold_accuracies(errors[name] == 0, folds)),
        }
    counts = {"pairs": len(labels), "positives": int(labels.sum()), "speakers": len(set(speakers))}
    return counts | {"systems": systems}


def _fold_accuracies(right: Mask, folds: Array) -> Iterator[tuple[str, float | None]]:
    numbers = np.unique(folds[~np.isnan(folds)])
    yield from ((f"Fold {fold:.0f}", share(right[folds == fold])) for fold in numbers)
    if len(numbers) > 2:
        yield f"All but fold {numbers[0]:.0f}", share(right[folds != numbers[0]])


def _score_stress(examples: PairExamples, pairs: Mask, stress: list[Array]) -> Figures | None:
    """Over pairs where some words are stressed and others not: is the top word a stressed one?"""
    stretch = _by_pair(examples, examples.stress_features[:, STRESS_FEATURES.index("log_duration_delta")])
    chosen = [i for i in np.flatnonzero(pairs) if _has_a_choice(examples.records[i])]
    if not chosen:
        return None
    records = [examples.records[i] for i in chosen]

    def found(scores: list[Array]) -> float | None:
        tops = (
            r.paired[scores[i].argmax()] if r.paired else None for r, i in zip(records, chosen, strict=True)
        )
        return share(np.array([top in (r.stressed or ()) for top, r in zip(tops, records, strict=True)]))

    chance = 100 * float(np.mean([len(r.stressed or ()) / len(r.words) for r in records]))
    return {"pairs": len(chosen), "found": found(stress), "most_stretched": found(stretch), "chance": chance}


def _has_a_choice(record: PairRecord) -> bool:
    return 0 < len(record.stressed or ()) < len(record.words)


def _importances(folder: Path) -> dict[str, float]:
    """The leading features' shares of the trees' total gain, in percent."""
    trees = Detector.read(folder).trees
    gains = trees.feature_importance("gain")
    leading = [i for i in np.argsort(-gains, kind="stable")[:FEATURES_LISTED] if gains[i] > 0]
    return {trees.feature_name()[i]: 100 * float(gains[i] / gains.sum()) for i in leading}
