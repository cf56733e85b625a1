"""The options and the resume rules, on a corpus with lists and no audio."""

import fcntl
import json
import os
import shutil
import subprocess
import sys

import pytest
import soundfile
from helpers import RATE, ROOT, read_jsonl, run, run_recipe, steps_run, voice, write_files, write_jsonl

from voicefix.corpus.manifests import read_turns

RESCORING = ["rescore_examples", "rescore_models", "rescore"]
REPORTING = ["export", "report_parts"]
COMMANDS = [
    path
    for pattern in ("run.sh", "egs/*/run.sh", "steps/*.py", "utils/*.py", "local/prepare_*.py")
    for path in sorted(ROOT.glob(pattern))
]


@pytest.fixture
def work(text_experiment, tmp_path):
    """A finished experiment that a test may change."""
    shutil.copytree(text_experiment, tmp_path, dirs_exist_ok=True)
    assert steps_run(run_recipe(tmp_path, "--corpus", "logs", "--corpus-dir", "logs")) == ["logs"]
    return tmp_path


def again(work, *options, ok=True):
    return run_recipe(work, "--corpus", "logs", *options, ok=ok)


def edit_turn(work, split, **fields):
    path = work / "logs" / split / "turns.jsonl"
    first, *rest = read_jsonl(path)
    write_jsonl(path, [first | fields, *rest])


@pytest.mark.parametrize("command", COMMANDS, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_command_has_help(command, tmp_path):
    assert "usage:" in run([command, "--help"], tmp_path).stdout.lower()
    assert not any(tmp_path.iterdir())


def test_a_finished_run_does_nothing_and_imports_nothing_slow(work, monkeypatch):
    os.utime(work / "logs/dev/turns.jsonl")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = again(work, "--nj", "1")
    assert steps_run(result) == []
    assert "skipped: the corpus has no audio" in result.stderr
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "voicefix.recipe.step" in imported
    assert not imported & {"torch", "lhotse", "lightgbm"}


def test_an_edited_transcript_reruns_what_it_affects(work):
    edit_turn(work, "test", reference="something else entirely")
    before = (work / "exp/logs/rescore/first_pass/test/wer").read_text()
    assert steps_run(again(work))[0] == "logs"
    assert (work / "exp/logs/rescore/first_pass/test/wer").read_text() != before


def test_options_are_remembered_and_rerun_only_their_steps(work):
    (work / "my.conf").write_bytes(b"\xef\xbb\xbf# mine\r\nseed = 5  # a comment\r\n")
    built = steps_run(again(work, "--config", "my.conf"))
    assert "rescore_models" in built and not {"logs", "decode"} & set(built)
    assert steps_run(again(work)) == []
    assert "--seed 5" in json.loads((work / "exp/logs/results.json").read_text())["command"]


@pytest.mark.parametrize(
    ("options", "later"),
    [(["--stage", "7"], REPORTING), (["--stage=rescore", "--stop_stage", "7"], [])],
)
def test_stage_reruns_from_there(work, options, later):
    assert steps_run(again(work, *options)) == [*RESCORING, *later]


def test_stage_builds_a_missing_earlier_stage(work):
    shutil.rmtree(work / "exp/logs/decode")
    assert steps_run(again(work, "--stage", "7")) == ["decode", *RESCORING, *REPORTING]


def test_stage_never_overwrites_an_outdated_earlier_stage(work):
    before = (work / "data/logs/test/supervisions.jsonl.gz").read_bytes()
    edit_turn(work, "test", reference="changed")
    assert "start from --stage 0" in again(work, "--stage", "7", ok=False).stderr
    assert (work / "data/logs/test/supervisions.jsonl.gz").read_bytes() == before


def test_changed_source_reruns_a_step_or_is_reported(work):
    path = work / "exp/logs/decode/.stamp.json"
    stamp = json.loads(path.read_text())
    stamp["sources"]["voicefix/asr/search.py"] = "an older version"
    path.write_text(json.dumps(stamp))
    assert "source that has changed since: decode" in again(work, "--stage", "8").stdout
    assert steps_run(again(work)) == ["decode"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--stgae", "3"], "no option --stgae"),
        (["--stage", "nine"], "--stage takes"),
        (["--stage", "7", "--stop-stage", "1"], "not before --stage"),
        (["--nj", "0"], "--nj takes"),
        (["--corpus", "../x"], "--corpus takes"),
        (["--lm", "$(touch made)"], "no file $(touch made)"),
        (["--nbest", "ten"], "positive whole number"),
        (["--corpus-dir", "nowhere"], "there is no"),
    ],
)
def test_a_bad_option_is_named_and_forgotten(work, options, cause):
    assert cause in again(work, *options, ok=False).stderr
    assert steps_run(again(work)) == []
    assert not (work / "made").exists()


def test_a_dry_run_says_why_and_writes_nothing(work):
    def files():
        return {path: path.stat().st_mtime_ns for path in work.rglob("*")}

    edit_turn(work, "test", reference="changed")
    before, plan = files(), again(work, "--dry-run").stderr
    assert files() == before
    assert "data/logs: would run: its input 'corpus' changed" in plan
    assert "decode: would run if data/logs comes out differently" in plan
    assert "train: 240 turns" in plan and "stage 2 align" in plan
    run_recipe(
        work,
        "--corpus",
        "fresh",
        "--corpus-dir",
        "logs",
        "--dry-run",
        "true",
        repair=True,
        steer=True,
        resolve=True,
    )
    assert files() == before


def test_a_corpus_that_is_filled_and_then_extended_reruns(tmp_path, text_experiment):
    (tmp_path / "logs").mkdir()
    options = ["--corpus-dir", "logs", "--stop-stage", "1"]
    assert "there is no turns.jsonl" in again(tmp_path, *options, ok=False).stderr
    shutil.copytree(text_experiment / "logs", tmp_path / "logs", dirs_exist_ok=True)
    assert "decode" in steps_run(again(tmp_path, *options))
    (tmp_path / "logs/notes.txt").write_text("no part of the corpus")
    assert steps_run(again(tmp_path, *options)) == []
    (tmp_path / "logs/language.yaml").write_text("words: {mum: mom}")
    assert steps_run(again(tmp_path, *options)) == ["logs", "decode"]


def test_bad_input_leaves_earlier_results_whole(work):
    clean = (work / "logs/dev/turns.jsonl").read_text()
    (work / "logs/dev/turns.jsonl").write_text("{oops\n" + clean)
    assert "turns.jsonl:1: Invalid JSON" in again(work, ok=False).stderr
    (work / "logs/dev/turns.jsonl").write_text(clean)
    assert steps_run(again(work)) == []


def test_a_second_run_is_told_of_the_first(work):
    with (work / "exp/logs/.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another run" in again(work, ok=False).stderr


@pytest.mark.parametrize("end", ["os.kill(os.getpid(), 9)", "open('/dev/full', 'wb', 0).write(b'x')"])
def test_a_kill_or_a_full_disk_leaves_the_earlier_output(tmp_path, end):
    (tmp_path / "step.py").write_text(
        "import os\nfrom voicefix.recipe.step import Step\n"
        "step = Step('')\nstep.option('--word')\n"
        "def build(args, output):\n"
        "    (output / 'word').write_text(args.word)\n"
        f"    if args.word == 'fatal': {end}\n"
        "step.run(build)\n"
    )
    step = [sys.executable, "step.py", "out", "--word"]
    run([*step, "first"], tmp_path)
    (tmp_path / "out/notes").write_text("the user's own")
    run([*step, "fatal"], tmp_path, ok=False)
    assert (tmp_path / "out/word").read_text() == "first"
    run([*step, "second"], tmp_path)
    assert [(tmp_path / "out" / name).read_text() for name in ("word", "notes")] == [
        "second",
        "the user's own",
    ]


def test_a_folder_of_the_users_is_not_replaced(work):
    (work / "data/mine").mkdir()
    (work / "data/mine/wav.scp").write_text("precious")
    result = run_recipe(work, "--corpus", "mine", "--corpus-dir", "logs", ok=False)
    assert "files that voicefix did not write" in result.stderr
    assert (work / "data/mine/wav.scp").read_text() == "precious"


def test_a_run_from_another_folder_with_an_odd_path(text_experiment, tmp_path):
    odd = tmp_path / 'it\'s a "café" $HOME'
    shutil.copytree(text_experiment / "logs", odd / "logs")
    run_recipe(tmp_path, "--corpus", "logs", "--corpus-dir", odd / "logs", "--work-dir", odd, "--nj", "1")
    assert steps_run(again(odd)) == []
    final = "exp/logs/rescore/final/test/text"
    assert subprocess.run(["cmp", odd / final, text_experiment / final]).returncode == 0


def test_the_documented_corpus_script_works(tmp_path):
    script = (ROOT / "docs/extending.md").read_text().split("```python\n")[-1].partition("```")[0]
    write_files(tmp_path, {"prepare.py": script, "mine/test/call/1.txt": "At 7!"})
    soundfile.write(tmp_path / "mine/test/call/1.wav", voice(120, 1), RATE)
    run([sys.executable, "prepare.py", "--corpus-dir", "mine", "data"], tmp_path)
    assert [(turn.id, turn.reference) for turn in read_turns(tmp_path / "data/test")] == [
        ("call-1", "at seven")
    ]
