#!/usr/bin/env python3
"""List every fault of your corpus, or else what it holds and which stages it can feed. Nothing is kept."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from voicefix.corpus.audio import AudioFolder
from voicefix.corpus.manifests import describe_turns
from voicefix.importing.corpus import Choices, read_corpus
from voicefix.importing.layout import find_layout
from voicefix.importing.options import chosen_options, declare_options
from voicefix.importing.summary import describe_stages, notes_on
from voicefix.recipe.command import make_parser, plain_errors, positive_int


def main() -> None:
    parser = make_parser(__doc__)
    declare_options(parser.add_argument)
    parser.add_argument("--language-config", type=Path, help="in place of the corpus's language.yaml")
    parser.add_argument("--model", type=Path, help="a model that will be applied")
    parser.add_argument("--nj", type=positive_int, default=os.process_cpu_count(), help="parallel jobs")
    parser.add_argument("--kind", help="ignored, so that --prepare-opts can be passed on")
    parser.add_argument("corpus_dir", type=Path)
    args = parser.parse_args()
    with plain_errors(), TemporaryDirectory() as scratch:
        piped = AudioFolder(Path(scratch), Path(scratch))
        choices = Choices(**chosen_options(args), show_all_faults=True)
        corpus = read_corpus(find_layout(args.corpus_dir), choices, piped)
    holdings = (f"{split}: {describe_turns(turns)}" for split, turns in corpus.splits.items())
    print(*holdings, *notes_on(corpus), *describe_stages(corpus, bool(args.model)), sep="\n")


if __name__ == "__main__":
    main()
