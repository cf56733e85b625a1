"""Stage 4, on a corpus with turn times and no audio."""

import json
import random
import shutil

import pytest
from helpers import read_jsonl, run_recipe, text_dialogs, write_jsonl

STAGE = "exp/logs/hyperarticulation"


def stage_4(work, *options, ok=True):
    return run_recipe(work, "--corpus", "logs", "--corpus-dir", "logs", "--stop-stage", "4", *options, ok=ok)


def write_folds(work, flipped=None):
    """Labelled pairs whose effortful turns tend to be the longer. One fold may be mislabelled."""
    draw, turns, pairs = random.Random(0), [], []
    for number in range(240):
        label, fold = number // 12 % 2, number % 3
        common = {"dialog": f"d{number}", "speaker": f"s{number % 12}", "text": "call tom"}
        turns.append(common | {"id": f"a{number}", "start": 0, "end": 2})
        turns.append(common | {"id": f"b{number}", "start": 5, "end": 7 + draw.gauss(0.6 * label, 0.2)})
        pairs.append(
            {"first": f"a{number}", "second": f"b{number}", "label": label ^ (fold == flipped), "fold": fold}
        )
    for split in ("train", "dev", "test"):
        write_jsonl(work / "logs" / split / "turns.jsonl", turns if split == "test" else [])
    write_jsonl(work / "logs/test/pairs.jsonl", pairs)
    return pairs


def test_without_audio_durations_and_weak_labels_are_used_and_said_to_be(text_experiment):
    page = (text_experiment / "exp/logs/RESULTS.md").read_text()
    assert "weak labels" in page and "only how long each turn is" in page
    assert "+ hyperarticulation detector" in page
    predictions = read_jsonl(text_experiment / STAGE / "final/test/predictions.jsonl")
    assert [*predictions[0]] == ["first", "second", "speaker", "label", "score"]
    assert {p["label"] for p in predictions} == {0, 1} and all(0 < p["score"] < 1 for p in predictions)


def test_predictions_see_no_reference_and_no_later_turn(text_experiment, tmp_path):
    shutil.copytree(text_experiment / "logs", tmp_path / "logs")
    early = [turn | {"reference": None} for turn in text_dialogs("test", 20) if not turn["id"].endswith("-3")]
    write_jsonl(tmp_path / "logs/test/turns.jsonl", early)
    stage_4(tmp_path, "--nj", "1")
    blind, whole = (
        read_jsonl(work / STAGE / "final/test/pairs.jsonl") for work in (tmp_path, text_experiment)
    )
    assert len({pair["score"] for pair in blind}) > 1
    assert blind == [pair for pair in whole if not pair["second"].endswith("-3")]


def test_each_fold_is_scored_by_models_that_never_saw_its_labels(tmp_path):
    scores = []
    for flipped in (None, 0):
        pairs = write_folds(tmp_path, flipped)
        stage_4(tmp_path)
        predictions = read_jsonl(tmp_path / STAGE / "final/test/predictions.jsonl")
        assert [p["second"] for p in predictions] == [pair["second"] for pair in pairs]
        scores.append([p["score"] for p in predictions])
        if flipped is None:
            figures = json.loads((tmp_path / STAGE / "scores.json").read_text())["splits"]["test"]["systems"]
            assert figures["final"]["accuracy"] > 85 and figures["final"]["reversed_alarms"] < 5
    assert scores[0][0::3] == scores[1][0::3]
    assert scores[0][1::3] != scores[1][1::3]


def test_one_class_only_is_said_and_the_run_goes_on(tmp_path):
    write_jsonl(tmp_path / "logs/test/pairs.jsonl", [pair | {"label": 1} for pair in write_folds(tmp_path)])
    assert "fewer than 10 labelled pairs of one class" in stage_4(tmp_path).stderr


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"second": "nobody"}, "test has no turn nobody"),
        ({"label": 2}, "label: "),
        ({"fold": None}, "this pair has no fold"),
        ({"first": "a0", "second": "b0"}, "this pair is already labelled"),
    ],
)
def test_a_bad_pair_is_named_with_its_line(tmp_path, fields, cause):
    pairs = write_folds(tmp_path)
    write_jsonl(tmp_path / "logs/test/pairs.jsonl", [pairs[0], pairs[1] | fields])
    assert f"pairs.jsonl:2: {cause}" in stage_4(tmp_path, ok=False).stderr
