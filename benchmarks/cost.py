#!/usr/bin/env python3
"""Print the time and the peak memory of a command, with all its workers."""

import argparse
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from voicefix.recipe.command import make_parser


def measure(command: Sequence[str | Path]) -> tuple[float, float]:
    """Seconds, and the peak in GB of all the command's processes together. Shared pages count once."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(0.5)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - started, peak / 1e9


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    print("{:.1f} s, {:.1f} GB".format(*measure([args.program, *args.arguments])))


if __name__ == "__main__":
    main()
