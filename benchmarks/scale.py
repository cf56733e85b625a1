#!/usr/bin/env python3
"""Time each stage and command on a corpus of any size, made from copies of a prepared one.

Each copy has its own speakers, and its own spelling of the rarer words, so that vocabularies and caches grow
as on new data. Its sound is played at its own speed. The data is simulated, and its scores mean nothing.
Any other option, after the corpus, goes to run.sh.
"""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import Any

import soundfile
from cost import measure

from voicefix.corpus.audio import SAMPLE_RATE, load_samples, resample
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.files import write_jsonl
from voicefix.recipe.command import make_parser, plain_errors, positive_int
from voicefix.recipe.sources import ROOT
from voicefix.rescore.compare import REFERENCE, SCORING

COMMON_WORDS = 100  # these are the same in every copy


def copy_turns(
    turns: Sequence[Turn], copy: int, rare: Mapping[str, int], folder: Path
) -> Iterator[dict[str, Any]]:
    ending = "".join(ascii_lowercase[int(digit)] for digit in str(copy)) if copy else ""

    def respell(text: str) -> str:
        return " ".join(word + ending * (word in rare) for word in text.split())

    for turn in turns:
        line: dict[str, Any] = {name: f"{copy}-{getattr(turn, name)}" for name in ("id", "dialog", "speaker")}
        if turn.audio:
            samples = resample(load_samples(turn.audio), SAMPLE_RATE * (1 + 0.01 * copy), SAMPLE_RATE)
            soundfile.write(folder / f"{line['id']}.flac", samples, SAMPLE_RATE)
            yield line | {"audio": f"{line['id']}.flac", "reference": turn.reference}
        else:
            nbest = [{"text": respell(entry.text), "score": entry.score} for entry in turn.hypotheses]
            line |= {"start": turn.start, "end": turn.end, "prompt": turn.prompt, "nbest": nbest}
            yield line | {"reference": turn.reference and respell(turn.reference)}


def write_copies(data: Path, copies: int, corpus: Path) -> None:
    splits = {split: read_turns(data / split) for split in SPLITS}
    counts = Counter(word for turn in splits["train"] for word in (turn.reference or "").split())
    rare = dict(counts.most_common()[COMMON_WORDS:])
    shutil.rmtree(corpus, ignore_errors=True)
    for split, turns in splits.items():
        (folder := corpus / split).mkdir(parents=True)
        lines = (line for copy in range(copies) for line in copy_turns(turns, copy, rare, folder))
        write_jsonl(folder / "turns.jsonl", lines)


def commands(corpus: Path, data: Path, exp: Path, scratch: Path) -> dict[str, list[str | Path]]:
    """Those whose input grows with the corpus, each with its arguments."""
    test = exp / "rescore" / SCORING / "test"
    return {
        "validate_corpus.py": [corpus],
        "export_corpus.py": ["--format", "kaldi", "--lists", "kaldi", data, scratch],
        "compute_wer.py": [test / REFERENCE, exp / "decode/test/text"],
        "compare_systems.py": [exp, exp / "rescore/paper", exp / "rescore/final"],
        "voicefix": ["resolve", corpus / "dev/turns.jsonl"],
    }


def print_cost(name: str, command: Sequence[str | Path]) -> None:
    print("| {} | {:,.0f} | {:.1f} |".format(name, *measure(command)), flush=True)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--copies", type=positive_int, default=10, help="how many times the corpus's size")
    parser.add_argument("--stages", type=int, nargs="*", default=range(9), help="those to time, in order")
    parser.add_argument("--commands", action="store_true", help="then time these; they read stage 7's output")
    parser.add_argument("--work-dir", type=Path, default=Path("exp/scale"), help="for the copies and the run")
    parser.add_argument("data", type=Path, help="a prepared corpus, such as data/dstc2 or data/an4")
    args, options = parser.parse_known_args()
    name = f"{args.data.name}_x{args.copies}"
    corpus = args.work_dir / "copies" / name
    if 0 in args.stages:
        with plain_errors():
            write_copies(args.data, args.copies, corpus)
    recipe: list[str | Path] = [
        ROOT / "run.sh",
        "--corpus",
        name,
        "--corpus-dir",
        corpus,
        "--work-dir",
        args.work_dir,
        "--prepare-opts",
        "--kind simulated",
        *options,
    ]
    print("| Work | Seconds | Peak GB |\n|---|--:|--:|")
    for stage in map(str, args.stages):
        print_cost(f"stage {stage}", [*recipe, "--stage", stage, "--stop-stage", stage])
    if args.commands:
        data, exp = (args.work_dir / folder / name for folder in ("data", "exp"))
        with TemporaryDirectory(dir=args.work_dir) as scratch:
            for program, arguments in commands(corpus, data, exp, Path(scratch)).items():
                print_cost(program, [ROOT / "utils" / program, *arguments])


if __name__ == "__main__":
    main()
