#!/usr/bin/env python3
"""Stage 0 for RAVDESS: acted takes at normal and strong intensity, as a stand-in for hyperarticulation.

A positive pair is the normal and then the strong take of one actor, emotion, sentence and repetition.
A negative is the two normal takes, in either order. All pairs are in test, in four folds by actor.
"""

import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from voicefix.corpus.pairs import Pair
from voicefix.corpus.turn import Turn
from voicefix.errors import InputError
from voicefix.fingerprint import walk
from voicefix.recipe.prepare import preparation_step

SOURCE = "https://zenodo.org/record/1188976/files/Audio_Speech_Actors_01-24.zip"
ARCHIVE = "Audio_Speech_Actors_01-24.zip"
CREDIT = "RAVDESS: Livingstone and Russo, 2018 (CC BY-NC-SA 4.0)."
DESIGN_FOLDS = (
    "The features and settings of `extended` were chosen on the test scores of folds 0 and 1, so its overall"
    " figure and `final`'s may be optimistic: read folds 2 and 3. The simulator was checked on fold 0."
)
SENTENCES = {"01": "kids are talking by the door", "02": "dogs are sitting by the door"}
# Audio only, speech, emotion (neutral, 01, has no strong take), intensity, sentence, repetition, actor.
TAKE = re.compile(r"03-01-(0[2-8])-(0[12])-(0[12])-(0[12])-(\d\d)\.(?:wav|flac)", re.IGNORECASE)
NORMAL, STRONG = "01", "02"
FOLDS = 4

step = preparation_step(__doc__)


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.audio import with_audio
    from voicefix.corpus.manifests import CorpusInfo, write_corpus

    folder = find_corpus(args)
    # By name, since some copies hold every file twice.
    paths = {Path(name).stem: folder / name for name in walk(folder) if TAKE.fullmatch(Path(name).name)}
    if not paths:
        raise InputError(f"{folder} does not hold RAVDESS: no file is named like 03-01-02-01-01-01-01.wav")
    turns = []
    for name, path in sorted(paths.items()):
        *_, sentence, _, actor = name.split("-")
        turns.append(with_audio(Turn(name, name, f"actor{actor}", reference=SENTENCES[sentence]), path))
    pairs = [pair for name in sorted(paths) for pair in pairs_from(name) if pair.second in paths]
    step.found_inputs([folder])
    write_corpus(output, CorpusInfo("acted", f"{CREDIT} {DESIGN_FOLDS}"), {"test": turns}, {"test": pairs})


def find_corpus(args: Namespace) -> Path:
    from voicefix.corpus.download import locate_corpus, unpack

    folder = locate_corpus(args.corpus_dir, args.download_dir / "ravdess", {ARCHIVE: SOURCE})
    if not (folder / ARCHIVE).exists() or any(folder.glob("Actor_*")):
        return folder
    unpacked = args.download_dir / "ravdess" / "unpacked"
    if not unpacked.exists():
        unpack(folder / ARCHIVE, unpacked)
    return unpacked


def pairs_from(name: str) -> Iterator[Pair]:
    _, _, emotion, intensity, sentence, repetition, actor = name.split("-")
    if intensity == NORMAL:
        other_repetition = "02" if repetition == "01" else "01"
        for label, take in ((1, (STRONG, sentence, repetition)), (0, (NORMAL, sentence, other_repetition))):
            yield Pair(name, "-".join(["03-01", emotion, *take, actor]), label, int(actor) % FOLDS)


if __name__ == "__main__":
    step.run(build)
