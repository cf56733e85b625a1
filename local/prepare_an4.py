#!/usr/bin/env python3
"""Stage 0 for AN4: real speech (spelled names, numbers, commands) without dialogs.

AN4 has no dev split, so a fixed choice of its training speakers makes one.
"""

import re
from argparse import Namespace
from pathlib import Path

from voicefix.corpus.turn import Turn
from voicefix.errors import InputError, raise_faults
from voicefix.files import read_lines
from voicefix.fingerprint import walk
from voicefix.recipe.prepare import preparation_step

SOURCE = "https://github.com/cmusphinx/an4/archive/refs/heads/master.tar.gz"
CREDIT = "AN4: Carnegie Mellon University."
DEV_SHARE = 0.2  # of the training speakers
TRANSCRIPT = re.compile(r"(?P<text>.*)\((?P<id>[^()\s-]+-(?P<speaker>[^()\s-]+)-[^()\s]+)\)")

step = preparation_step(__doc__)


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.folds import stable_order
    from voicefix.corpus.manifests import CorpusInfo, write_corpus

    folder = find_corpus(args)
    files = [folder / name for name in walk(folder)]
    train, test = (read_split(folder, files, f"an4_{split}.transcription") for split in ("train", "test"))
    speakers = stable_order({turn.speaker for turn in train if turn.speaker})
    dev_speakers = speakers[: round(DEV_SHARE * len(speakers))]
    splits = {
        "train": [turn for turn in train if turn.speaker not in dev_speakers],
        "dev": [turn for turn in train if turn.speaker in dev_speakers],
        "test": test,
    }
    write_corpus(output, CorpusInfo("real", CREDIT), splits)


def find_corpus(args: Namespace) -> Path:
    from voicefix.corpus.download import locate_corpus, unpack

    folder = locate_corpus(args.corpus_dir, args.download_dir / "an4", {"an4.tar.gz": SOURCE})
    if args.corpus_dir is None and not (folder / "unpacked").exists():
        unpack(folder / "an4.tar.gz", folder / "unpacked")
    return folder


def read_split(folder: Path, files: list[Path], name: str) -> list[Turn]:
    from voicefix.corpus.audio import with_audio
    from voicefix.corpus.text import normalise

    path = next((path for path in files if path.name == name), None)
    if path is None:
        raise InputError(f"{folder} does not hold AN4: there is no etc/{name} in it")
    audio_files = {path.stem: path for path in files if path.suffix.lower() in (".wav", ".flac", ".sph")}
    turns: dict[str, Turn] = {}
    faults = []
    for number, line in read_lines(path):
        if not (match := TRANSCRIPT.fullmatch(line)):
            faults.append(f"{path}:{number}: expected words and then (name-speaker-b)")
        elif match["id"] in turns:
            faults.append(f"{path}:{number}: the id {match['id']} occurs twice")
        elif match["id"] not in audio_files:
            faults.append(f"{path}:{number}: there is no audio file for {match['id']} in {folder}")
        else:
            turn = Turn(match["id"], match["id"], match["speaker"], reference=normalise(match["text"]))
            turns[turn.id] = with_audio(turn, audio_files[turn.id])
    raise_faults(faults)
    step.found_inputs([path, *(audio_files[turn_id] for turn_id in turns)])
    return list(turns.values())


if __name__ == "__main__":
    step.run(build)
