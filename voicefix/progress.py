"""Progress, with the time left."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TextIO

# Commands send the real standard error to their log, and point this at the terminal.
terminal: TextIO = sys.stderr


def track[Item](items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    from tqdm import tqdm  # kept out of the check for finished steps

    layout = "  {desc}: {n_fmt}/{total_fmt}, {remaining} left"
    if terminal.isatty():
        yield from tqdm(items, label, total, leave=False, file=terminal, bar_format=layout + " |{bar:20}|")
        return
    # In a file or a pipe, a plain line now and then.
    total = len(items) if isinstance(items, Sized) else total
    next_report = time.monotonic() + 10
    for done, item in enumerate(items, 1):
        now = time.monotonic()
        if done == 1:
            started = now  # loading a model is no part of the pace
        elif now >= next_report and now - started >= 5 and done != total:
            pace = (done - 1) / (now - started)
            line = tqdm.format_meter(
                done, total or 0, now - started, prefix=label, rate=pace, bar_format=layout
            )
            print(line, file=terminal, flush=True)
            next_report = now + 30
        yield item
