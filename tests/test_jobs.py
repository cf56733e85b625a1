import os
import re
import signal
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from helpers import ROOT, recipe_command, run_recipe, steps_run
from shard_workers import squarer
from slurm import ask, missing_program, one_node_cluster, wait_until

from voicefix.errors import InputError
from voicefix.jobs.shards import Shards
from voicefix.jobs.slurm import Cluster, Resources, SlurmConfig

ITEMS = range(64)  # four shards; the failing item is in the third
SQUARES = [item * item for item in ITEMS]
SETTINGS = """\
shard: {cpus: 1, memory_gb: 2, minutes: 30, partition: test}
step: {cpus: 2, memory_gb: 4, minutes: 30, sbatch: {comment: two words}}
"""


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    """The settings for a running cluster."""
    if (program := missing_program()) or os.getuid():
        pytest.skip(f"there is no {program}" if program else "only root can start Slurm")
    with pytest.MonkeyPatch.context() as monkeypatch, one_node_cluster(monkeypatch):
        monkeypatch.setenv("PYTHONPATH", f"{ROOT}:{ROOT}/tests")
        (path := tmp_path_factory.mktemp("slurm") / "slurm.yaml").write_text(SETTINGS)
        yield path


def squares(folder, jobs, on_cluster=False, retries=0):
    cluster = Cluster(Resources(cpus=1, memory_gb=1, minutes=5), retries, folder / "logs")
    shards = Shards(folder / "shards", jobs, cluster if on_cluster else None)
    return [*shards.map(partial(squarer, folder), ITEMS, "squaring")]


def take_done(folder):
    items = sorted(map(int, (folder / "done").read_text().split()))
    (folder / "done").unlink()
    return items


def test_a_local_run_goes_on_after_its_finished_shards(tmp_path):
    (tmp_path / "fail").touch()
    with pytest.raises(InputError, match="shard 3 of 4: ValueError: this item is bad"):
        squares(tmp_path, 1)
    take_done(tmp_path)
    (tmp_path / "fail").unlink()
    assert squares(tmp_path, 2) == SQUARES
    assert take_done(tmp_path) == [*range(32, 64)]


@pytest.mark.parametrize("again_on_cluster", [True, False])
def test_a_failed_shard_names_its_log_and_runs_again_alone(slurm, tmp_path, again_on_cluster):
    (tmp_path / "fail").touch()
    with pytest.raises(InputError, match="shard 3 of 4: ValueError: this item is bad") as error:
        squares(tmp_path, 2, on_cluster=True, retries=1)
    assert "this item is bad" in Path(re.search(r"its log: (.*)\)", str(error.value))[1]).read_text()
    assert take_done(tmp_path) == [*range(40), *range(48, 64)]
    (tmp_path / "fail").unlink()
    assert squares(tmp_path, 2, again_on_cluster) == SQUARES
    assert take_done(tmp_path) == [*range(32, 48)]


@pytest.mark.parametrize("retries", [0, 1])
def test_a_cancelled_job_loses_only_the_shard_that_it_was_in(slurm, tmp_path, retries):
    (tmp_path / "hang").touch()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(squares, tmp_path, 2, True, retries)
        wait_until((tmp_path / "hanging").exists)
        ask("scancel", *(job for job in ask("squeue", "-h", "-r", "-o", "%i") if job.endswith("_0")))
    if retries:
        assert running.result() == SQUARES
    else:
        with pytest.raises(InputError, match=r"job \d+_0 was cancelled.*_0_0_log.out"):
            running.result()
        assert squares(tmp_path, 2, on_cluster=True) == SQUARES
    assert Counter(take_done(tmp_path)) == Counter([*ITEMS, *range(32, 40)])


def outputs(work):
    """Logs and stamps hold times and paths."""
    files = (path.relative_to(work) for path in (work / "exp").glob("*/*/**/*") if path.is_file())
    return {f: (work / f).read_bytes() for f in files if "log" not in f.parts and f.name[0] != "."}


@pytest.mark.audio
def test_the_recipe_gives_the_same_files_on_slurm_though_jobs_are_cancelled(slurm, mini_experiment, tmp_path):
    options = ["--corpus", "own", "--corpus-dir", mini_experiment / "data/mini", "--stop-stage", "3"]
    options += ["--asr", "facebook/wav2vec2-base-960h", "--lm", "train"]
    for name in ("local", "slurm"):
        (tmp_path / name).mkdir()
    run_recipe(tmp_path / "local", *options)
    said = run_cancelling(tmp_path / "slurm", slurm, "posteriors", options)
    assert said.count("sent to Slurm") == 5 and said.count("is sent again") == 1
    assert len(expected := outputs(tmp_path / "local")) > 50 and outputs(tmp_path / "slurm") == expected


def test_training_jobs_give_the_same_results(slurm, text_experiment, tmp_path):
    options = ["--corpus", "logs", "--corpus-dir", text_experiment / "logs"]
    said = run_cancelling(tmp_path, slurm, "rescore_correctors", options)
    assert "exp/logs/rescore_models: sent to Slurm" in said and said.count("is sent again") == 1
    found, expected = outputs(tmp_path), outputs(text_experiment)
    assert Path("exp/logs/rescore/final/test/text") in expected and found == expected
    assert not steps_run(run_recipe(tmp_path, "--corpus", "logs"))  # where they ran does not count


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_a_step_cancels_its_job(slurm, tmp_path, stop):
    (settings := tmp_path / "slurm.yaml").write_text(
        SETTINGS.replace("comment: two words", "begin: now+1hour")
    )
    options = [
        "--cmd",
        "slurm",
        "--slurm-config",
        settings,
        "--config",
        settings,
        slurm.parent,
        tmp_path / "out",
    ]
    restore = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
    command = [ROOT / "steps/train_rescorers.py", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restore) as step:
        assert "sent to Slurm" in step.stderr.readline() and ask("squeue", "-h", "-t", "pending")
        step.send_signal(stop)
        assert step.wait() == 130
    assert not ask("squeue", "-h", "-t", "pending")


def run_cancelling(work, settings, step, options):
    """Run the recipe on Slurm, and cancel one running job of this step."""
    command = recipe_command(*options, "--cmd", "slurm", "--slurm-config", settings, "--nj", "2")
    process = subprocess.Popen(
        command, cwd=work, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    )
    running = partial(ask, "squeue", "-h", "-r", "-t", "running", "-o", "%i", "-n", f"voicefix-{step}")
    jobs = wait_until(lambda: running() or process.poll() is not None, 600)
    assert jobs is not True, process.stderr.read()
    ask("scancel", jobs[0])
    said = process.communicate()[1]
    assert process.returncode == 0, said
    return said


@pytest.mark.parametrize(
    ("change", "device", "message"),
    [
        (("partition: test", "partition: nowhere"), "cpu", "(?s)Slurm refuses the job.*invalid partition"),
        (("minutes", "hours"), "cpu", "slurm.yaml: shard.minutes: Field required"),
        (("", ""), "cuda", "needs a `gpu` section"),
    ],
)
def test_wrong_settings_are_named(slurm, tmp_path, change, device, message):
    (tmp_path / "slurm.yaml").write_text(SETTINGS.replace(*change))
    with pytest.raises(InputError, match=message):
        Cluster.read(tmp_path / "slurm.yaml", "shard", device, tmp_path / "logs").run([int], "test")


def test_the_default_settings_hold_a_gpu_section_that_only_needs_uncommenting(tmp_path, monkeypatch):
    text = re.sub(r"(?m)^# (gpu:|  )", r"\1", (ROOT / "conf/slurm.yaml").read_text())
    (tmp_path / "slurm.yaml").write_text(text)
    assert SlurmConfig.read(ROOT / "conf/slurm.yaml").gpu is None
    monkeypatch.setattr("shutil.which", str)
    asked = {d: Cluster.read(tmp_path / "slurm.yaml", "step", d, tmp_path / "logs") for d in ("cpu", "auto")}
    assert (asked["cpu"].resources.gpus, asked["auto"].resources.gpus) == (0, 1)
