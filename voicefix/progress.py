"""Progress, with the time left."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TextIO, TypeVar

Item = TypeVar("Item")

# Commands send the real standard error to their log, and point this at the terminal.
terminal: TextIO = sys.stderr


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    from tqdm import tqdm  # kept out of the check for finished steps

    layout = "  {desc}: {n_fmt}/{total_fmt}, {remaining} left"
    if terminal.isatty():
        yield from tqdm(items, label, total, leave=False, file=terminal, bar_format=layout + " |{bar:20}|")
        return
    # In a file or a pipe, a plain line now and then.
    total = len(items) if isinstance(items, Sized) else total
    started, next_report = time.monotonic(), 10.0
    for done, item in enumerate(items, 1):
        yield item
        if (elapsed := time.monotonic() - started) >= next_report and done != total:
            line = tqdm.format_meter(done, total or 0, elapsed, prefix=label, bar_format=layout)
            print(line, file=terminal, flush=True)
            next_report = elapsed + 30
