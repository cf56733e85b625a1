"""Score a bundle on test's dialogs: relations, the requests' errors, and what it should have left alone."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from voicefix.corpus.turn import Turn
from voicefix.errors import NotApplicable
from voicefix.files import write_json, write_jsonl
from voicefix.parallel import parallel_map
from voicefix.repair.pairs import contains
from voicefix.resolve.bundle import Manifest
from voicefix.resolve.decision import Verdict
from voicefix.resolve.follower import Follower
from voicefix.resolve.request import RELATIONS
from voicefix.resolve.truth import Case, Truth
from voicefix.scoring.comparison import compare, resampling_groups
from voicefix.scoring.detection import detection_figures, share
from voicefix.scoring.wer import word_errors

DIALOGS_A_BATCH, UNRELATED_PAIRS = 50, 2000
Judged = Sequence[tuple[Case, Verdict]]


def evaluate(dialogs: Sequence[list[Case]], model: Path, output: Path, seed: int, jobs: int) -> None:
    if not dialogs:
        raise NotApplicable("test has no turns")
    parts = Manifest.read(model).parts
    everything = [*dialogs, *unrelated_pairs(dialogs, Random(seed))]
    found = _play(everything, model, jobs)
    played, strangers = found[: len(dialogs)], [second for _, second in found[len(dialogs) :]]
    turns = [pair for dialog in played for pair in dialog]
    _write_answers(output / "test", played)

    follow_ups = [(case, verdict) for dialog in played for case, verdict in dialog[1:] if case.truth]
    new = [(case, verdict) for case, verdict in follow_ups if case.truth and case.truth.relation == "new"]
    scores = {
        "parts": parts,
        "labelled": any("relation" in case.turn.labels for case, _ in follow_ups),
        **_score_relations(follow_ups),
        "requests": _score_requests(turns, seed),
        "rewritten": {"unrelated": _rewritten(strangers), "new": _rewritten(new)},
    }
    write_json(output / "scores.json", scores)


def answer(dialogs: Sequence[list[Case]], model: Path, output: Path, jobs: int) -> None:
    """For a split that is not scored."""
    _write_answers(output, _play(dialogs, model, jobs))


def unrelated_pairs(dialogs: Sequence[list[Case]], random: Random) -> list[list[Case]]:
    """One dialog's opening turn and then another's, where neither's reference holds the other's."""
    openings = [dialog[0] for dialog in dialogs if dialog[0].turn.reference and dialog[0].text]
    count = min(UNRELATED_PAIRS, len(openings) * (len(openings) - 1))
    pairs = []
    for number in random.sample(range(len(openings) ** 2), count):
        first, second = (openings[place] for place in divmod(number, len(openings)))
        one, two = first.turn.reference or "", second.turn.reference or ""
        if not contains(one, two) and not contains(two, one):
            pairs.append([replace(own, turn=Turn("", "", nbest=own.turn.nbest)) for own in (first, second)])
    return pairs


def _play(dialogs: Sequence[list[Case]], model: Path, jobs: int) -> list[Judged]:
    batches = [*batched(dialogs, DIALOGS_A_BATCH, strict=False)]
    return [own for batch in parallel_map(partial(_player, model), batches, jobs, "batches") for own in batch]


def _write_answers(folder: Path, dialogs: Sequence[Judged]) -> None:
    write_jsonl(folder / "answers.jsonl", (_answer(*pair) for dialog in dialogs for pair in dialog))


def _player(model: Path) -> Callable[[Sequence[list[Case]]], list[Judged]]:
    follow = Follower(model)

    def play(dialog: list[Case]) -> Judged:
        request, judged = None, []
        for case in dialog:
            verdict, request = follow(request, case.turn.blind(), case.text)
            judged.append((case, verdict))
        return judged

    return lambda batch: [*map(play, batch)]


def _answer(case: Case, verdict: Verdict) -> dict[str, Any]:
    """What `voicefix resolve` writes, and the truth."""
    truth = case.truth or Truth("new", None)
    known = {"true_relation": case.truth and truth.relation, "true_request": truth.request}
    return {"id": case.turn.id, "dialog": case.turn.dialog, "text": case.text, **verdict._asdict(), **known}


def _score_relations(follow_ups: Judged) -> dict[str, Any]:
    pairs = [(case.truth and case.truth.relation, verdict.relation) for case, verdict in follow_ups]
    counts, right = Counter(pairs), np.array([true == found for true, found in pairs], bool)
    confidences = np.array([verdict.confidence for _, verdict in follow_ups])
    return {
        "confusions": {true: {found: counts[true, found] for found in RELATIONS} for true in RELATIONS},
        "accuracy": share(right),
        "calibration_error": detection_figures(right, confidences)["calibration_error"],
    }


def _score_requests(turns: Judged, seed: int) -> dict[str, Any]:
    known = [(case, verdict) for case, verdict in turns if case.truth and case.truth.request is not None]
    meant = [case.truth.request or "" for case, _ in known if case.truth]
    systems = {
        "first_pass": [case.turn.best for case, _ in known],
        "rescored": [case.text for case, _ in known],
        "resolver": [verdict.request for _, verdict in known],
    }
    errors = {
        name: np.array([*map(word_errors, meant, own, strict=True)], np.int64)
        for name, own in systems.items()
    }
    rivals = {"rescored": "first_pass", "resolver": "rescored"}
    words, groups = sum(len(text.split()) for text in meant), resampling_groups([c.turn for c, _ in known])[1]
    return compare(errors, rivals, words, groups, seed)


def _rewritten(judged: Judged) -> dict[str, Any]:
    changed = np.array([verdict.request != case.text for case, verdict in judged], bool)
    return {"turns": len(judged), "percent": share(changed)}
