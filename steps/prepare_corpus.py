#!/usr/bin/env python3
"""Stage 0 for your own corpus: read train/, dev/ and test/turns.jsonl into Lhotse manifests."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import InputError
from voicefix.recipe.prepare import preparation_step

step = preparation_step(__doc__)
step.option("--kind", choices=["real", "acted", "simulated"], default="real", help="how results are marked")


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.manifests import CorpusInfo, write_corpus
    from voicefix.corpus.pair_log import read_pair_logs
    from voicefix.corpus.pairs import PAIRS
    from voicefix.corpus.turn import SPLITS
    from voicefix.corpus.turn_log import TurnLogReader

    if args.corpus_dir is None:
        raise InputError(
            f"{args.output.name} is not a built-in corpus (see --help), so it needs --corpus-dir"
        )
    logs = {split: args.corpus_dir / split / "turns.jsonl" for split in SPLITS}
    if missing := [str(path) for path in logs.values() if not path.is_file()]:
        raise InputError(f"there is no {', '.join(missing)}; see docs/corpora.md")
    reader = TurnLogReader()
    splits = reader.read(logs)
    if not any(splits.values()):
        raise InputError(f"the files in {args.corpus_dir} hold no turns")
    pair_logs = {split: args.corpus_dir / split / PAIRS for split in SPLITS}
    pairs = read_pair_logs({split: path for split, path in pair_logs.items() if path.exists()}, splits)
    step.found_inputs([*logs.values(), *pair_logs.values(), *reader.audio_files])
    write_corpus(output, CorpusInfo(args.kind), splits, pairs)


if __name__ == "__main__":
    step.run(build)
