"""Run functions as Slurm jobs, through submitit."""

import logging
import os
import shutil
import signal
import subprocess
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import submitit
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from submitit.core.utils import FailedJobError

from voicefix.errors import InputError, describe
from voicefix.parallel import use_threads
from voicefix.progress import track
from voicefix.training.config import Config

log = logging.getLogger(__name__)

LONGEST_PAUSE = 30.0  # seconds between two looks at the queue; clusters ask for no more than that
FILE_SYSTEM_LAG = 10.0  # seconds that a finished job's result may take to show on this machine
LONGEST_OUTAGE = 900.0  # seconds for which the controller may be silent


class Resources(Config):
    cpus: PositiveInt
    memory_gb: PositiveFloat
    minutes: PositiveInt
    partition: str | None = None
    gpus: NonNegativeInt = 0
    sbatch: dict[str, str | int | bool] = {}  # noqa: RUF012 (pydantic copies it)


class SlurmConfig(Config):
    shard: Resources
    step: Resources
    gpu: Resources | None = None
    retries: NonNegativeInt = 1


class Outcome(NamedTuple):
    log: Path
    value: Any = None
    fault: str | None = None


@dataclass(frozen=True)
class Cluster:
    resources: Resources
    retries: int
    logs: Path  # a folder for one step's jobs

    @classmethod
    def read(cls, path: Path, kind: str, device: str, logs: Path) -> Cluster:
        """`kind` is shard or step."""
        config = SlurmConfig.read(path)
        if not shutil.which("sbatch"):
            raise InputError("--cmd slurm needs Slurm, and there is no sbatch on the path")
        if device == "cuda" and not (config.gpu and config.gpu.gpus):
            raise InputError(f"{path}: --device cuda needs a `gpu` section with `gpus: 1`")
        resources = config.gpu if config.gpu and device != "cpu" else getattr(config, kind)
        shutil.rmtree(logs, ignore_errors=True)
        return cls(resources, config.retries, logs)

    def run(self, tasks: Sequence[Callable[[], Any]], label: str) -> list[Outcome]:
        """One job a task, as an array. A task that is cut off is sent again, so it must be able to resume."""
        outcomes: dict[int, Outcome] = {}
        pending = [*range(len(tasks))]
        for retries_left in range(self.retries, -1, -1):
            jobs = dict(zip(pending, self._submit([tasks[place] for place in pending], label), strict=True))
            pending = []
            try:
                for place in track(_as_they_end(jobs), f"{label}, jobs", len(jobs)):
                    job = jobs[place]
                    if job.paths.result_pickle.exists():
                        outcomes[place] = Outcome(job.paths.stdout, *job.result())
                        continue
                    fault = f"job {job.job_id} was cancelled, or ran out of time or memory"
                    outcomes[place] = Outcome(job.paths.stdout, fault=fault)
                    if retries_left:
                        log.warning("%s, and is sent again (log: %s)", fault, job.paths.stdout)
                        pending.append(place)
            except BaseException:
                subprocess.run(["scancel", *(job.job_id for job in jobs.values())], check=False)
                raise
            finally:
                for pickled in self.logs.glob("*.pkl"):
                    pickled.unlink()
            if not pending:
                break
        return [outcomes[place] for place in range(len(tasks))]

    def _submit(self, tasks: Sequence[Callable[[], Any]], label: str) -> list[submitit.Job]:
        own = self.resources
        executor = submitit.SlurmExecutor(self.logs)
        executor.update_parameters(
            job_name=f"voicefix-{self.logs.stem}",
            partition=own.partition,
            cpus_per_task=own.cpus,
            mem=f"{round(1024 * own.memory_gb)}M",
            time=own.minutes,
            gres=f"gpu:{own.gpus}" if own.gpus else None,
            additional_parameters=own.sbatch,
            array_parallelism=len(tasks),
            stderr_to_stdout=True,
            use_srun=False,
        )
        try:
            jobs: list[submitit.Job] = executor.submit_array([partial(_guarded, t, own.cpus) for t in tasks])
        except FailedJobError as error:
            raise InputError(f"Slurm refuses the job; see --slurm-config: {str(error).strip()}") from None
        log.info("%s: sent to Slurm as job %s", label, jobs[0].job_id.partition("_")[0])
        return jobs


def _guarded(task: Callable[[], Any], cpus: int) -> tuple[Any, str | None]:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # submitit ignores it, and so outlives scancel
    use_threads(cpus)
    try:
        return task(), None
    except Exception as error:
        traceback.print_exc()
        return None, describe(error)


def _as_they_end(jobs: dict[int, submitit.Job]) -> Iterator[int]:
    """submitit asks sacct, which says nothing on a cluster without accounting, so this asks the queue."""
    command = ["squeue", "--noheader", "--array", "--all", "--format=%i", f"--user={os.getuid()}"]
    started = answered = time.monotonic()
    waiting, left_queue = dict(jobs), dict[int, float]()
    while waiting:
        time.sleep(min(LONGEST_PAUSE, 0.5 + (time.monotonic() - started) / 20))
        queue, now = subprocess.run(command, capture_output=True, text=True), time.monotonic()
        if not queue.returncode:
            answered, queued = now, set(queue.stdout.split())
            left_queue = {p: left_queue.get(p, now) for p, job in waiting.items() if job.job_id not in queued}
        elif now - answered > LONGEST_OUTAGE:
            raise InputError(f"Slurm does not answer: {queue.stderr.strip()}")
        for place, job in [*waiting.items()]:
            if job.paths.result_pickle.exists() or now - left_queue.get(place, now) > FILE_SYSTEM_LAG:
                del waiting[place]
                yield place
