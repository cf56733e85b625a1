#!/usr/bin/env python3
"""Stage 0 for TOPv2: its written requests, and simulated dialogs in which a sample of them is spoken."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import InputError
from voicefix.fingerprint import walk
from voicefix.recipe.command import positive_int
from voicefix.recipe.prepare import preparation_step

SOURCE = "https://dl.fbaipublicfiles.com/topv2/TOPv2_Dataset.zip"
CREDIT = (
    "TOPv2 (CC BY-SA 4.0): Chen et al., 2020. Its requests are spoken by the Piper voices ljspeech and john."
)
# Test is large, since a false-alarm rate of 2% needs many pairs. Written requests make up for train.
SPLIT_OF_DIALOG = ("train", "dev", "test", "train", "test")
VOICE_WEIGHTS = {"ljspeech": 1, "john": 1}

step = preparation_step(__doc__)
step.option("--dialogs", type=positive_int, default=1100, help="how many to simulate, over all splits")
step.names_own_files()


def build(args: Namespace, output: Path) -> None:
    import topv2_requests as topv2

    from voicefix.corpus.audio import AudioFolder
    from voicefix.corpus.download import locate_corpus
    from voicefix.corpus.manifests import CorpusInfo, write_corpus
    from voicefix.corpus.written import write_written
    from voicefix.simulate.dialogs import Script, simulate_dialogs
    from voicefix.simulate.requests import RequestList

    folder = locate_corpus(args.corpus_dir, args.download_dir / "topv2", {"TOPv2_Dataset.zip": SOURCE})
    files = [folder / name for name in walk(folder) if topv2.TABLE.fullmatch(name) or name.endswith(".zip")]
    if not files:
        raise InputError(f"{folder} does not hold TOPv2: there is no TOPv2_Dataset.zip or alarm_train.tsv")
    step.found_inputs([folder])
    rows = topv2.read_tables(files)
    speakable = topv2.speakable(rows)
    requests = {
        split: RequestList([[request for _, request in group] for group in groups])
        for split, groups in speakable.items()
    }
    script = Script(requests, SPLIT_OF_DIALOG, VOICE_WEIGHTS)
    audio = AudioFolder(output / "wav", published=args.output.resolve() / "wav")
    splits, pairs = simulate_dialogs(script, args.dialogs, audio, output / "posteriors", args.nj)
    write_corpus(output, CorpusInfo("simulated", CREDIT), splits, pairs)

    # What train speaks is not also given in writing, or out-of-fold features would have seen it.
    said = {turn.reference for turn in splits["train"]}
    spoken = {row.request for group in speakable["train"] for row, request in group if request.text in said}
    for split, own in rows.items():
        write_written(output / split, [r.request for r in own if split != "train" or r.request not in spoken])


if __name__ == "__main__":
    step.run(build)
