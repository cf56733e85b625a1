#!/usr/bin/env python3
"""Check a model, and print the options of stages 1 to 3 that it was trained with, as name=value lines."""

from dataclasses import asdict
from pathlib import Path

from voicefix.recipe.command import make_parser, plain_errors
from voicefix.resolve.bundle import FIRST_PASS_LM, Manifest


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("model", type=Path, help="exp/<corpus>/model")
    model = parser.parse_args().model
    with plain_errors():
        front_end = Manifest.read(model).front_end
    options = asdict(front_end) | {"lm": None if front_end.lm == "none" else model / FIRST_PASS_LM}
    del options["beam"]  # run.sh has no option for it
    for name, value in options.items():
        if value is not None:
            print(f"{name}={value}")


if __name__ == "__main__":
    main()
