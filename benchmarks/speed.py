#!/usr/bin/env python3
"""Run each peer beside voicefix on two cores, and write the rows of the table in docs/speed.md.

It needs a finished run on DSTC2 in this folder, and for the front end, AN4 and flashlight-text.
"""

import os
import re
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from voicefix.errors import InputError
from voicefix.files import replace_text
from voicefix.recipe.command import make_parser, plain_errors
from voicefix.recipe.sources import ROOT

PAGE = ROOT / "docs/speed.md"
DATA, EXP = Path("data/dstc2"), Path("exp/dstc2")
CORES, RESCORED_TURNS = 2, 200
Measured = tuple[str, str, float]  # the peer's cell, voicefix's, and the ratio of their times


def front_end(args: Namespace) -> Measured:
    from front_end import compare_front_ends

    theirs, ours = compare_front_ends("an4", args.an4_dir, args.front_end_dir).values()
    layout = "{1:,.0f} s, {2:.1f} GB, WER {0:.2f}"
    return layout.format(*theirs), layout.format(*ours), theirs[1] / ours[1]


def rescoring(_: Namespace) -> Measured:
    import torch
    from latency import milliseconds
    from rescore_latency import rescorers

    torch.set_num_threads(CORES)
    return _cells("{:.1f} ms", *milliseconds(*rescorers(DATA, EXP, RESCORED_TURNS)).mean(axis=1))


def steer(_: Namespace) -> Measured:
    from training import steer_steps

    return _cells("{:.0f} ms", *(1000 * seconds for seconds in steer_steps(EXP)))


def pointer(_: Namespace) -> Measured:
    from training import pointer_steps

    return _cells("{:.0f} ms", *(1000 * seconds for seconds in pointer_steps(EXP)))


def scoring(_: Namespace) -> Measured:
    from scoring import scoring_seconds

    return _cells("{:.2f} s", *scoring_seconds(DATA, EXP))


def _cells(layout: str, theirs: float, ours: float) -> Measured:
    return layout.format(theirs), layout.format(ours), theirs / ours


class Row(NamedTuple):
    title: str
    measure: Callable[[Namespace], Measured]
    target: float
    needs: str = ""  # in EXP


ROWS = {
    "front_end": Row("Stages 1 to 3 on AN4", front_end, 2.5),
    "rescoring": Row("Rescoring a turn", rescoring, 8, "rescore_models"),
    "steer": Row("A training step of STEER", steer, 2, "steer_pairs"),
    "pointer": Row("A training step of the pointer networks", pointer, 2, "repair_embeddings"),
    "scoring": Row("Scoring and bootstrap of 100,000 turns", scoring, 5, "rescore"),
}


def processor() -> str:
    """Its name says little in a virtual machine, so this adds its family and its vector instructions."""
    info = Path("/proc/cpuinfo").read_text()
    fields = (re.search(rf"{field}\s*: (.*)", info) for field in ("model name", "cpu family"))
    name = ", family ".join(field[1] for field in fields if field) or os.uname().machine
    has = [flag for flag in ("avx2", "avx512_vnni", "avx512_bf16") if flag in info.split()]
    return f"{name} ({', '.join(has)})"


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=[*ROWS], help="the rows to measure")
    parser.add_argument("--an4-dir", type=Path, default=Path("corpora/an4"), help="where AN4 lies")
    parser.add_argument("--front-end-dir", type=Path, default=Path("exp/speed"), help="its work folder")
    args = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    with plain_errors():
        rows = [ROWS[name] for name in args.only]
        if missing := next((row.needs for row in rows if row.needs and not (EXP / row.needs).exists()), None):
            raise InputError(f"there is no {EXP / missing}; first run ./run.sh --corpus dstc2")
        for row in rows:
            theirs, ours, speed = row.measure(args)
            line = (
                f"| {row.title} | real | {theirs} | {ours} | **{speed:.1f}** | {row.target} | {processor()} |"
            )
            print(line, flush=True)
            lines = PAGE.read_text().splitlines()
            replace_text(
                PAGE, "".join(f"{line if old.startswith(f'| {row.title} |') else old}\n" for old in lines)
            )


if __name__ == "__main__":
    main()
