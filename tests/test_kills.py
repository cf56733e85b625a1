"""A run that is killed again and again, with one job, against an undisturbed one with two."""

import json
import os
import random
import re
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from helpers import recipe_command

KILLS = 20
RESULTS = ("text", "ctm", "nbest.jsonl", "predictions.jsonl", "rewrites.jsonl", "answers.jsonl", "model.json")


def start(folder, jobs):
    folder.mkdir(exist_ok=True)
    command = recipe_command(
        "--prepare-opts", "--dialogs 15", "--nj", jobs, repair=True, steer=True, resolve=True
    )
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, text=True, start_new_session=True, **pipes)


def results(folder):
    exp = folder / "exp/mini"
    files = {str(p.relative_to(exp)): p.read_bytes() for p in exp.rglob("*") if p.name in RESULTS}
    return files | json.loads((exp / "results.json").read_text()) | {"commit": None}


@pytest.mark.large
def test_twenty_kills_and_the_number_of_jobs_change_no_result(tmp_path):
    with start(tmp_path / "calm", "2") as calm:
        starts = [time.monotonic() for line in calm.stderr if line.startswith("Stage")] + [time.monotonic()]
    assert calm.returncode == 0

    draw, stages = random.Random(0), range(len(starts) - 1)
    for stage in sorted([*stages, *stages, *draw.sample(stages, KILLS - 2 * len(stages))]):
        with start(tmp_path / "killed", "1") as process:
            lines = []
            while not re.match(f"Stage {stage}:", line := process.stderr.readline()):
                assert line, "".join(lines)
                lines.append(line)
            with suppress(subprocess.TimeoutExpired):
                process.wait(draw.uniform(0.05, 0.5) * (starts[stage + 1] - starts[stage]))
            assert process.poll() in (None, 0), process.stderr.read()
            print(f"stage {stage}:", "killed" if process.returncode is None else "it had finished")
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.stderr.read()  # until all its processes have gone
    with start(tmp_path / "killed", "1") as last:
        messages = last.stderr.read()
    assert last.returncode == 0, messages
    expected, found = results(tmp_path / "calm"), results(tmp_path / "killed")
    assert [name for name in expected.keys() | found.keys() if expected.get(name) != found.get(name)] == []
