"""DSTC2: real calls to a restaurant dialog system, with two recognisers' lists and no audio."""

import json
import logging
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from voicefix.corpus.conventions import Conventions
from voicefix.corpus.download import locate_corpus, read_archive
from voicefix.corpus.first_pass import write_other_lists
from voicefix.corpus.manifests import CorpusInfo, write_corpus
from voicefix.corpus.turn import SPLITS, Hypothesis, Turn, distinct
from voicefix.errors import InputError
from voicefix.fingerprint import walk
from voicefix.progress import track

log = logging.getLogger("voicefix")

SOURCE = "https://github.com/matthen/dstc/releases/download/v1/"
ARCHIVES = ("dstc2_traindev.tar.gz", "dstc2_test.tar.gz")
CREDIT = "DSTC2: Henderson, Thomson and Williams, 2014; transcribed by crowd workers."
NON_SPEECH = (
    *("noise", "sil", "unintelligible", "inaudible", "cough", "breath", "breathing"),
    *("tv_noise", "background_speech"),
)
ABBREVIATIONS = ("st.", "a.m.", "p.m.")  # each is one word to the recognisers
CONVENTIONS = Conventions(
    apostrophes=False,
    words={"goodbye": "good bye"} | dict.fromkeys(NON_SPEECH, "") | {word: word for word in ABBREVIATIONS},
)


def prepare(args: Namespace, output: Path, lists: str) -> Path:
    """Write the corpus with the `live` or the `batch` lists, and return the folder that was read.

    The other recogniser's lists are kept for train alone, as further training data.
    """
    (other,) = {"live", "batch"} - {lists}
    urls = {name: SOURCE + name for name in ARCHIVES}
    folder = locate_corpus(args.corpus_dir, args.download_dir / "dstc2", urls)
    flists: dict[str, list[str]] = {}
    calls: dict[str, dict[str, Any]] = {}
    other_lists: dict[str, tuple[Hypothesis, ...]] = {}
    for name, content in _read_files(_find_sources(folder)):
        try:
            if name.suffix == ".flist":
                flists[name.stem] = content.decode("utf-8-sig").split()
            elif name.name == "log.json":
                call = json.loads(content)
                calls.setdefault(name.parent.name, {})["log"] = _read_log(call, lists)
                other_lists |= {t["id"]: t["nbest"] for t in _read_log(call, other).values()}
            elif name.name == "label.json":
                labels = {turn["turn-index"]: turn["transcription"] for turn in json.loads(content)["turns"]}
                calls.setdefault(name.parent.name, {})["labels"] = labels
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{name} in {folder} is not a DSTC2 file: {error!r}") from None
    splits = {}
    for split in SPLITS:
        if f"dstc2_{split}" not in flists:
            raise InputError(
                f"{folder} needs {' and '.join(ARCHIVES)}, packed or not: dstc2_{split}.flist is missing"
            )
        splits[split] = list(_split_turns(flists[f"dstc2_{split}"], calls))
    write_corpus(output, CorpusInfo("real", CREDIT, f"DSTC2's {lists} recogniser, 10-best lists"), splits)
    write_other_lists(output, [replace(turn, nbest=other_lists[turn.id]) for turn in splits["train"]])
    CONVENTIONS.write(output)
    return folder


def clean(text: str) -> str:
    """Remove the differences of convention between the transcribers and the recognisers."""
    return CONVENTIONS.respell(text.lower().split())


def _find_sources(folder: Path) -> list[Path]:
    files = [folder / name for name in walk(folder)]
    archives = [path for path in files if path.name in ARCHIVES]
    if len(archives) == len(ARCHIVES):
        return archives
    return archives + [p for p in files if p.suffix == ".flist" or p.name in ("log.json", "label.json")]


def _read_files(sources: list[Path]) -> Iterator[tuple[PurePosixPath, bytes]]:
    for path in track(sources, "files"):
        members = read_archive(path) if path.name in ARCHIVES else [(str(path), path.read_bytes())]
        yield from ((PurePosixPath(name), content) for name, content in members)


def _read_log(call: dict[str, Any], lists: str) -> dict[int, dict[str, Any]]:
    """Keep only the fields of each Turn: the official logs are mostly confusion networks."""
    return {
        turn["turn-index"]: {
            "id": f"{call['session-id']}-{turn['turn-index']:03d}",
            "dialog": call["session-id"],
            "speaker": call["caller-id"],
            "start": turn["input"].get("start-time"),
            "end": turn["input"].get("end-time"),
            "prompt": turn["output"].get("transcript"),
            "nbest": distinct(
                Hypothesis(clean(entry["asr-hyp"]), entry["score"])
                for entry in turn["input"][lists]["asr-hyps"]
            ),
        }
        for turn in call["turns"]
    }


def _split_turns(flist: list[str], calls: dict[str, dict[str, Any]]) -> Iterator[Turn]:
    for name in flist:
        call = calls.get(PurePosixPath(name).name, {})
        if call.keys() != {"log", "labels"}:
            log.warning("call %s is listed, but its log or labels are missing; it is left out", name)
            continue
        if call["log"].keys() != call["labels"].keys():
            raise InputError(f"call {name}: log.json and label.json hold different turns")
        for index, fields in sorted(call["log"].items()):
            yield Turn(**fields, reference=clean(call["labels"][index]))
