#!/usr/bin/env python3
"""Time stages 1 to 3 beside the plain loop in plain_front_end.py, with the same model on the same corpus."""

import sys
import tempfile
from pathlib import Path

from cost import measure

from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.model import fetch_model
from voicefix.corpus.kaldi import read_text
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.text import normalise
from voicefix.corpus.turn import SPLITS
from voicefix.recipe.command import make_parser
from voicefix.recipe.sources import ROOT
from voicefix.report.markup import table
from voicefix.scoring.wer import count_errors


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("corpus", help="the name of a corpus with audio and references")
    parser.add_argument("corpus_dir", type=Path)
    args = parser.parse_args()
    fetch_model(SMALL_MODEL)  # made once, like a download, and so not timed
    with tempfile.TemporaryDirectory() as name:
        data, exp, peer = Path(name, "data", args.corpus), Path(name, "exp", args.corpus), Path(name, "peer")
        recipe: list[str | Path] = [ROOT / "run.sh", "--corpus", args.corpus, "--corpus-dir", args.corpus_dir]
        recipe += ["--work-dir", name, "--asr", SMALL_MODEL, "--stop-stage"]
        measure([*recipe, "0"])
        costs = {
            "plain loop": measure([sys.executable, ROOT / "benchmarks/plain_front_end.py", data, peer]),
            "voicefix": measure([*recipe, "3"]),
        }
        references = {t.id: t.reference or "" for split in SPLITS for t in read_turns(data / split)}
        texts = {
            "plain loop": {key: normalise(text) for key, text in read_text(peer / "text").items()},
            "voicefix": {k: v for s in SPLITS for k, v in read_text(exp / "decode" / s / "text").items()},
        }
    rows = []
    for system, (seconds, gigabytes) in costs.items():
        counts, speed = count_errors(references, texts[system]), costs["plain loop"][0] / seconds
        wer = 100 * counts.errors / counts.words
        rows.append([system, f"{wer:.2f}", f"{seconds:.0f}", f"{speed:.1f}", f"{gigabytes:.1f}"])
    print(table(rows, ["", "WER", "Seconds", "Speed", "Peak GB"], text_columns=1))


if __name__ == "__main__":
    main()
