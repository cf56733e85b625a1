#!/usr/bin/env python3
"""Time `voicefix resolve` on one core, through its pipes, and follow its memory over a long stream."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
import psutil

from voicefix.files import read_jsonl
from voicefix.recipe.command import make_parser, plain_errors, positive_int
from voicefix.report.markup import table

MEMORY_READINGS = (0.25, 0.5, 1)  # shares of the stream


def stream(path: Path, lists: bool) -> Iterator[bytes]:
    """The file's turns again and again, under new names for their dialogs."""
    turns = [*read_jsonl(path)]
    for round_ in count():
        for turn in turns:
            text = {} if lists else {"nbest": None, "text": turn["nbest"][0]["text"] if turn["nbest"] else ""}
            yield json.dumps(turn | text | {"dialog": f"{turn['dialog']}-{round_}"}).encode() + b"\n"


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--model", type=Path, help="in place of the shipped one")
    parser.add_argument("--input", choices=["lists", "text"], default="lists", help="text sends the 1-best")
    parser.add_argument("--turns", type=positive_int, default=100000, help="how many to send")
    parser.add_argument("log", type=Path, help="turns with lists, such as exp/dstc2/resolve/test/turns.jsonl")
    args = parser.parse_args()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    command = [sys.executable, "-m", "voicefix", "resolve", *(["--model", args.model] if args.model else [])]
    marks, times, memory = [round(share * args.turns) for share in MEMORY_READINGS], [], []
    with plain_errors():
        lines = [*islice(stream(args.log, args.input == "lists"), args.turns)]
    started = time.perf_counter()
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number, line in enumerate(lines, 1):
            process.stdin.write(line)
            process.stdin.flush()
            if not process.stdout.readline():
                sys.exit("the resolver stopped")
            times.append(time.perf_counter() - started)
            memory += [process.memory_info().rss / 1e6] * marks.count(number)
            started = time.perf_counter()
    figures = [
        f"{times[0]:.2f}",
        *(f"{1000 * own:.1f}" for own in np.percentile(times[1:] or times, [50, 95])),
    ]
    headers = ["First answer, s", "Median ms", "95th percentile", *(f"MB at {mark:,}" for mark in marks)]
    print(table([[*figures, *(f"{own:.0f}" for own in memory)]], headers, 0))


if __name__ == "__main__":
    main()
