#!/usr/bin/env python3
"""Stage 0 for your own corpus: check it, and write it as Lhotse manifests. See docs/own-corpus.md."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import InputError
from voicefix.importing.layout import Layout, find_layout
from voicefix.importing.options import chosen_options, declare_options
from voicefix.recipe.command import log
from voicefix.recipe.prepare import preparation_step


def layout_of(args: Namespace) -> Layout:
    if args.corpus_dir is None:
        raise InputError(
            f"{args.output.name} is not a built-in corpus (see --help), so it needs --corpus-dir"
        )
    return find_layout(args.corpus_dir)


step = preparation_step(__doc__)
declare_options(step.option)
step.option("--kind", choices=["real", "acted", "simulated"], default="real", help="how results are marked")
step.input("--language-config", help="in place of the corpus's language.yaml")
step.input("--model", "model.json", help="a model that will be applied, whose conventions the corpus takes")
step.finds_inputs("corpus", lambda args: layout_of(args).files())
step.names_own_files("wav")


def build(args: Namespace, output: Path) -> None:
    from voicefix import language
    from voicefix.corpus.audio import AudioFolder
    from voicefix.corpus.first_pass import write_other_lists
    from voicefix.corpus.manifests import CorpusInfo, write_corpus
    from voicefix.importing.corpus import Choices, read_corpus
    from voicefix.importing.summary import describe_stages, notes_on

    piped = AudioFolder(output / "wav", published=args.output.resolve() / "wav")
    corpus = read_corpus(layout_of(args), Choices(**chosen_options(args)), piped)
    step.found_inputs(corpus.files)
    write_corpus(output, CorpusInfo(args.kind, notes=notes_on(corpus)), corpus.splits, corpus.pairs)
    if corpus.other_lists:
        write_other_lists(output, corpus.other_lists)
    corpus.conventions.write(output)
    corpus.language.write(output / language.FILE)
    for line in (*notes_on(corpus), *describe_stages(corpus, bool(args.model))):
        log.info("%s", line)


if __name__ == "__main__":
    step.run(build)
