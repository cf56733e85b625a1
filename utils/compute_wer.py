#!/usr/bin/env python3
"""Print Kaldi's %WER line for two `text` files. A turn with no hypothesis counts as empty."""

import sys
from pathlib import Path

from voicefix.corpus.kaldi import read_text
from voicefix.corpus.text import normalise
from voicefix.errors import InputError
from voicefix.recipe.command import make_parser, plain_errors
from voicefix.scoring.wer import count_errors, write_scores


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--normalise", choices=["true", "false"], default="true", help="as the recipes do")
    parser.add_argument("--details", type=Path, help="a folder to write `wer` and `per_utt` to")
    parser.add_argument("reference", type=Path)
    parser.add_argument("hypothesis", type=Path)
    args = parser.parse_args()
    clean = normalise if args.normalise == "true" else str
    with plain_errors():
        references, hypotheses = (
            {key: clean(text) for key, text in read_text(path).items()}
            for path in (args.reference, args.hypothesis)
        )
        if not references.keys() & hypotheses.keys():
            raise InputError(f"{args.reference} and {args.hypothesis} have no id in common")
        if missing := len(references.keys() - hypotheses.keys()):
            print(f"turns with no hypothesis, counted as empty: {missing}", file=sys.stderr)
        if extra := len(hypotheses.keys() - references.keys()):
            print(f"turns with no reference, not scored: {extra}", file=sys.stderr)
        if args.details:
            write_scores(args.details, references, hypotheses)
        print(count_errors(references, hypotheses))


if __name__ == "__main__":
    main()
