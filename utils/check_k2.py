#!/usr/bin/env python3
"""Check that k2 is there for --search k2, or say how to install it."""

from voicefix.asr.lattices.k2_process import find_k2
from voicefix.recipe.command import make_parser, plain_errors


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--k2-python", help="the Python of an environment that has k2")
    with plain_errors():
        find_k2(parser.parse_args().k2_python)


if __name__ == "__main__":
    main()
