"""Stage 8's resolver: the truth that it is scored against, and its bundle."""

import json
import shutil

import jiwer
import numpy as np
import pytest
from helpers import ROOT, read_jsonl, run

from voicefix.corpus.kaldi import read_text
from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.resolve.decision import Policy
from voicefix.resolve.request import Request, Wordings
from voicefix.resolve.truth import dialogs_of


def truths(*turns):
    """Each turn is what was said, what was heard, and its labels."""
    made = [
        Turn("", "d", nbest=(Hypothesis(heard),), reference=said, labels=own) for said, heard, own in turns
    ]
    (dialog,) = dialogs_of(made, [turn.best for turn in made])
    return [case.truth and (case.truth.relation, case.truth.request) for case in dialog[1:]]


def test_the_rule_over_references():
    said = ["cheap thai food", "thai", "thai please", "please", None, "yes"]
    heard = ["cheap tie food", "thai", "thai please", "please", "so", "yes"]
    assert truths(*zip(said, heard, [{}] * 6, strict=True)) == [
        *(("repair", "cheap thai food"), ("repeat", "thai please"), ("new", "please"), None, None)
    ]


def test_labels_win_and_a_repeated_part_is_a_repair():
    steer, again = {"relation": "steer"}, {"relation": "repeat", "request": "wake me at six"}
    assert truths(("wake me", "", {}), ("at six", "", steer), ("at six", "", again)) == [
        *(("steer", "wake me at six"), ("repair", "wake me at six"))
    ]


@pytest.mark.parametrize(
    ("probabilities", "score", "verdict"),
    [
        ([0.1, 0.1, 0.7, 0.1], 0.6, ("repair", "call tim", 0.7)),
        ([0.1, 0.1, 0.7, 0.1], 0.4, ("repair", "call tom", 0.7)),
        ([0.1, 0.1, 0.1, 0.7], 0.6, ("steer", "call tom no tim", 0.7)),
        ([0.4, 0.0, 0.6, 0.0], 0.6, ("new", "no tim", 0.4)),
    ],
)
def test_the_policy(probabilities, score, verdict):
    wordings = Wordings.of(Request.of(Turn("", ""), "call tom"), "no tim", "call tim", score)
    assert Policy({"repeat": 0.5, "repair": 0.5}, 0.3)(np.array(probabilities), wordings) == verdict


def check_a_moved_bundle(exp, folder):
    shutil.copytree(exp / "model", folder / "moved", ignore=shutil.ignore_patterns(".*"))
    kinds = {path.suffix for path in (folder / "moved").rglob("*") if path.is_file()}
    assert kinds <= {".json", ".txt", ".arpa", ".onnx", ".safetensors", ".gz"}
    result = run(
        [ROOT / "utils/voicefix", "resolve", "--model", "moved", exp / "resolve/test/turns.jsonl"], folder
    )
    answers = {answer["id"]: answer for answer in map(json.loads, result.stdout.splitlines())}
    assert {name: answer["text"] for name, answer in answers.items()} == read_text(
        exp / "rescore/final/test/text"
    )
    for scored in read_jsonl(exp / "resolve/test/answers.jsonl"):
        assert answers[scored["id"]].items() <= scored.items()


def test_a_bundle_answers_lists_as_the_recipe_did(resolved_experiment, tmp_path):
    exp = resolved_experiment / "exp/logs"
    assert read_text(exp / "rescore/final/test/text") != read_text(exp / "decode/test/text")
    check_a_moved_bundle(exp, tmp_path)


@pytest.mark.audio
def test_a_bundle_answers_audio_as_the_recipe_did(mini_experiment, tmp_path):
    check_a_moved_bundle(mini_experiment / "exp/mini", tmp_path)


def test_the_scores_follow_from_the_answers(resolved_experiment):
    exp = resolved_experiment / "exp/logs"
    answers = read_jsonl(exp / "resolve/test/answers.jsonl")
    scores = json.loads((exp / "results.json").read_text())["resolve"]
    wer = jiwer.wer(*([answer[field] for answer in answers] for field in ("true_request", "request")))
    assert scores["requests"]["systems"]["resolver"]["wer"] == pytest.approx(100 * wer)
    found = sum(answer["true_relation"] == answer["relation"] == "repeat" for answer in answers)
    assert scores["confusions"]["repeat"]["repeat"] == found > 0
    assert scores["parts"]["repair"] == "shipped" and scores["parts"]["rescore"] == "logs"
