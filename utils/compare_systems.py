#!/usr/bin/env python3
"""Print WER, WERR with its 95% interval, p against the row above, and the share of correct turns broken.

Each SYSTEM is a Kaldi `text` file, a system's folder such as exp/dstc2/rescore/paper, or an experiment, which
stands for its `final`. The first is the baseline; if it is an experiment, its first pass is.
"""

import logging
from pathlib import Path

from voicefix.corpus.text import normalise
from voicefix.recipe.command import log, make_parser, plain_errors
from voicefix.report.markup import plain, table
from voicefix.report.word_errors import HEADERS, cells
from voicefix.rescore.compare import compare_files


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="of each folder")
    parser.add_argument("--reference", type=Path, help="a `text` file; by default, the experiments' own")
    parser.add_argument("--groups", type=Path, help="each turn's dialog or speaker, laid out as utt2spk")
    parser.add_argument(
        "--normalise", choices=["true", "false"], default="true", help="unless all are stage 7's"
    )
    parser.add_argument("--seed", type=int, default=0, help="seed for resampling")
    parser.add_argument("systems", type=Path, nargs="+", metavar="SYSTEM")
    args = parser.parse_args()
    if args.seed < 0:
        parser.error("--seed cannot be negative")
    log.addHandler(logging.StreamHandler())
    clean = normalise if args.normalise == "true" else str
    with plain_errors():
        names, scores = compare_files(args.systems, args.split, args.reference, args.groups, clean, args.seed)
    rows = [
        [plain(name), *cells(score, not place)]
        for place, (name, score) in enumerate(zip(names, scores["systems"].values(), strict=True))
    ]
    print(table(rows, ["System", *HEADERS], text_columns=1))
    print("\n{turns:,} turns, {words:,} words".format(**scores))


if __name__ == "__main__":
    main()
