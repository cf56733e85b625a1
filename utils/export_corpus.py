#!/usr/bin/env python3
"""Write a prepared corpus as `turns.jsonl` or as Kaldi data directories. The audio is named, not copied."""

from pathlib import Path

from voicefix.corpus.manifests import read_info
from voicefix.errors import InputError
from voicefix.exporting.corpus import export_corpus
from voicefix.recipe.command import make_parser, plain_errors


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--format", choices=["turns", "kaldi"], default="turns", help="of the turns")
    parser.add_argument(
        "--lists",
        choices=["inline", "kaldi", "espnet"],
        default="inline",
        help="of the corpus's own N-best lists",
    )
    parser.add_argument("data", type=Path, help="data/<corpus>")
    parser.add_argument("output", type=Path, help="a new folder")
    args = parser.parse_args()
    with plain_errors():
        read_info(args.data)
        if args.output.exists() and any(args.output.iterdir()):
            raise InputError(f"{args.output} is not empty; name a new folder")
        export_corpus(args.data, args.output, args.format, args.lists)


if __name__ == "__main__":
    main()
