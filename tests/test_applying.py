"""`--model`, and corpora that give little to learn from."""

import json
import shutil

import pytest
from helpers import read_jsonl, run_recipe, steps_run, text_dialogs, write_jsonl

from voicefix.corpus.kaldi import read_text


def check_applied(trained, applied):
    assert read_text(applied / "rescore/final/test/text") == read_text(trained / "rescore/final/test/text")
    answers = (
        {
            own["id"]: (own["relation"], own["request"], own["confidence"])
            for own in read_jsonl(exp / "resolve/test/answers.jsonl")
        }
        for exp in (trained, applied)
    )
    assert next(answers) == next(answers)


def test_a_corpus_without_references_gets_its_models_answers(resolved_experiment, tmp_path):
    trained = resolved_experiment / "exp/logs"
    lines = read_jsonl(resolved_experiment / "logs/test/turns.jsonl")
    write_jsonl(tmp_path / "new/turns.jsonl", (line | {"reference": None} for line in lines))
    result = run_recipe(
        tmp_path, "--corpus", "new", "--corpus-dir", "new", "--model", trained / "model", resolve=True
    )
    assert not [name for name in steps_run(result) if name.endswith("_models")]
    check_applied(trained, tmp_path / "exp/new")
    assert steps_run(run_recipe(tmp_path, "--corpus", "new", resolve=True)) == []


def test_applying_a_model_keeps_what_was_trained(resolved_experiment, tmp_path):
    shutil.copytree(resolved_experiment, tmp_path, dirs_exist_ok=True)
    options, exp = ["--corpus", "logs", "--corpus-dir", "logs", "--model"], tmp_path / "exp/logs"
    run_recipe(tmp_path, *options, "shipped", resolve=True)
    assert read_text(exp / "rescore/final/test/text") == read_text(exp / "decode/test/text")
    assert "--model shipped" in json.loads((exp / "results.json").read_text())["command"]
    assert "rescore_models" not in steps_run(run_recipe(tmp_path, *options, "", resolve=True))
    check_applied(resolved_experiment / "exp/logs", exp)


@pytest.mark.audio
def test_audio_without_references_gets_its_models_answers(mini_experiment, tmp_path):
    trained = mini_experiment / "exp/mini"
    (tmp_path / "new").mkdir()
    shutil.copy(trained / "resolve/test/turns.jsonl", tmp_path / "new")
    run_recipe(tmp_path, "--corpus", "new", "--corpus-dir", "new", "--model", trained / "model", resolve=True)
    check_applied(trained, tmp_path / "exp/new")


def test_ten_sentences_of_one_speaker_with_no_errors(tmp_path):
    lines = [*text_dialogs("", 3)][:10]
    write_jsonl(
        tmp_path / "ten/turns.jsonl",
        (
            line | {"speaker": "one", "nbest": [line["reference"]] * (number % 2 + 1)}
            for number, line in enumerate(lines)
        ),
    )
    result = run_recipe(
        tmp_path, "--corpus", "ten", "--corpus-dir", "ten", repair=True, steer=True, resolve=True
    )
    assert "divided by dialog" in result.stderr
    assert "WERR is undefined on test, where the first pass makes no errors" in result.stdout
