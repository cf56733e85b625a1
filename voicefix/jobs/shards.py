"""Work in shards whose results are kept until the step ends, so that only an unfinished one runs again.

The shards depend on the items alone, not on --nj or --cmd. Their workers write nothing but their results.
"""

import logging
import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from voicefix.errors import InputError, describe, raise_faults
from voicefix.fingerprint import text_digest
from voicefix.parallel import parallel_map

if TYPE_CHECKING:
    from voicefix.jobs.slurm import Cluster

log = logging.getLogger(__name__)

ITEMS_A_SHARD = 16
type BatchWorker[Item, Result] = Callable[[Sequence[Item]], Sequence[Result]]


class _Shard(NamedTuple):
    name: str
    items: Sequence[Any]
    result: Path


@dataclass(frozen=True)
class Shards:
    folder: Path  # it has to be emptied when anything but the items changes what the workers give
    jobs: int
    cluster: Cluster | None = None

    def map[Item, Result](
        self, make_worker: Callable[[], Callable[[Item], Result]], items: Sequence[Item], label: str
    ) -> Iterator[Result]:
        """Yield worker(item) for each item. Each job calls `make_worker` once, to load its models."""
        return self.map_batches(partial(_for_each, make_worker), items, label)

    def map_batches[Item, Result](
        self,
        make_worker: Callable[[], BatchWorker[Item, Result]],
        items: Sequence[Item],
        label: str,
        size: int = ITEMS_A_SHARD,
    ) -> Iterator[Result]:
        """The same, with a worker that takes a whole shard."""
        self.folder.mkdir(parents=True, exist_ok=True)
        parts = [*batched(items, size, strict=False)]
        shards = [
            _Shard(f"shard {number} of {len(parts)}", own, self.folder / text_digest([label, own]))
            for number, own in enumerate(parts, 1)
        ]
        pending = [shard for shard in shards if not shard.result.exists()]
        if len(pending) < len(shards):
            log.info("%s: %d of %d shards are done already", label, len(shards) - len(pending), len(shards))
        if self.cluster and pending:
            count = min(self.jobs, len(pending))
            tasks = [partial(_run_all, make_worker, pending[job::count]) for job in range(count)]
            outcomes = self.cluster.run(tasks, label)
            raise_faults([f"{own.fault} (its log: {own.log})" for own in outcomes if own.fault])
        else:
            list(parallel_map(partial(_runner, make_worker), pending, self.jobs, f"{label}, shards"))
        for shard in shards:
            yield from pickle.loads(shard.result.read_bytes())


def _for_each[Item, Result](make_worker: Callable[[], Callable[[Item], Result]]) -> BatchWorker[Item, Result]:
    worker = make_worker()
    return lambda items: [*map(worker, items)]


def _runner(make_worker: Callable[[], BatchWorker]) -> Callable[[_Shard], None]:
    worker = make_worker()

    def run(shard: _Shard) -> None:
        try:
            results = worker(shard.items)
        except Exception as error:
            raise InputError(f"{shard.name}: {describe(error)}") from error
        unfinished = shard.result.with_suffix(f".{os.uname().nodename}-{os.getpid()}")
        unfinished.write_bytes(pickle.dumps(results))
        unfinished.replace(shard.result)

    return run


def _run_all(make_worker: Callable[[], BatchWorker], shards: Sequence[_Shard]) -> None:
    """One job's share. If it is sent again, it goes on where it was cut off."""
    run = _runner(make_worker)
    for shard in shards:
        if not shard.result.exists():
            print(shard.name, flush=True)
            run(shard)
