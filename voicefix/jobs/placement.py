"""A step's --cmd: this machine, or Slurm."""

import os
import signal
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from voicefix.errors import InputError
from voicefix.shipped import SCRIPTS

if TYPE_CHECKING:
    from voicefix.jobs.slurm import Cluster


def add_arguments(parser: ArgumentParser) -> None:
    config = os.environ.get("VOICEFIX_SLURM_CONFIG") or SCRIPTS / "conf/slurm.yaml"
    command = os.environ.get("VOICEFIX_CMD", "local")
    parser.add_argument("--cmd", choices=["local", "slurm"], default=command, help="where the work runs")
    parser.add_argument("--slurm-config", type=Path, default=config, help="what to ask Slurm for")


def is_remote(args: Namespace) -> bool:
    return getattr(args, "cmd", "local") == "slurm"


def cluster(args: Namespace, kind: str, log: Path) -> Cluster | None:
    """The jobs' logs go into a folder beside the step's."""
    if not is_remote(args):
        return None
    from voicefix.jobs.slurm import Cluster  # kept out of the check for finished steps

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `kill` cancels the jobs too
    return Cluster.read(args.slurm_config, kind, getattr(args, "device", "cpu"), log.with_suffix(".slurm"))


def run_as_job(args: Namespace, log: Path) -> None:
    """Run this script again on a node, and pass on what it says."""
    place = cluster(args, "step", log)
    assert place
    options = ["--cmd", "local", *(["--nj", str(place.resources.cpus)] if "nj" in args else [])]
    (outcome,) = place.run([partial(_run, [sys.executable, *sys.argv, *options])], str(args.output))
    if outcome.fault:
        raise InputError(f"{outcome.fault} (log: {outcome.log})")
    status, said = outcome.value
    sys.stderr.writelines(line for line in said.splitlines(keepends=True) if not line.endswith(" left\n"))
    sys.exit(status)


def _run(command: list[str]) -> tuple[int, str]:
    finished = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    if finished.returncode < 0:
        os.kill(os.getpid(), signal.SIGKILL)  # it was cut off, so the job leaves no result either
    return finished.returncode, finished.stderr
