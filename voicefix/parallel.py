"""Spread work over processes. Results come back in order, whatever the number of jobs."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from typing import Any

from voicefix.errors import InputError
from voicefix.progress import track

_get_worker: Callable[[], Callable[[Any], Any]]
_threads = len(os.sched_getaffinity(0))


def parallel_map[Item, Result](
    make_worker: Callable[[], Callable[[Item], Result]], items: Sequence[Item], jobs: int, label: str
) -> Generator[Result]:
    """Yield worker(item) for each item. Each process calls `make_worker` once, to load its models."""
    jobs = min(jobs, len(items))
    if jobs == 1:
        yield from track(map(make_worker(), items), label, len(items))
    elif jobs > 1:
        chunk = max(1, min(16, len(items) // (32 * jobs)))
        yield from track(_map_in_processes(make_worker, items, jobs, chunk), label, len(items))


def call_in_process[Item, Result](function: Callable[[Item], Result], item: Item) -> Result:
    """Run one call in a process of its own, which gives all its memory back."""
    (result,) = _map_in_processes(partial(partial, function), [item], 1, 1)
    return result


def own_threads() -> int:
    """This process's share of the cores."""
    return _threads


def use_threads(count: int) -> None:
    global _threads
    _threads = count
    os.environ["OMP_NUM_THREADS"] = str(count)


def collect_garbage_less_often() -> None:
    """A corpus is millions of objects without cycles. By default, searching them doubles the time to read."""
    gc.set_threshold(20_000, 10, 100)


def _map_in_processes[Item, Result](
    make_worker: Callable[[], Callable[[Item], Result]], items: Sequence[Item], jobs: int, chunk: int
) -> Iterator[Result]:
    # Spawned, not forked: a fork hangs once torch or OpenMP has started threads.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, context, _start, (make_worker, max(1, own_threads() // jobs)))
    try:
        yield from pool.map(_work, items, chunksize=chunk)
    except BrokenProcessPool:
        raise InputError("a worker process died; if memory ran out, lower --nj") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(make_worker: Callable[[], Callable[[Any], Any]], threads: int) -> None:
    global _get_worker
    # Made at the first item rather than here, where an exception would lose its message.
    _get_worker = cache(make_worker)
    use_threads(threads)
    collect_garbage_less_often()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _work(item: Any) -> Any:
    return _get_worker()(item)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
