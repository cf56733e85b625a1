"""Progress, with the time left."""

import sys
from collections.abc import Iterable, Iterator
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
    with tqdm(items, label, total, file=_Discard(), bar_format=layout, smoothing=0.05) as bar:
        next_report = 5.0
        for item in bar:
            yield item
            if bar.format_dict["elapsed"] >= next_report:
                print(bar, file=terminal, flush=True)
                next_report = bar.format_dict["elapsed"] + 30


class _Discard:
    def write(self, text: str) -> None:
        pass

    def flush(self) -> None:
        pass
