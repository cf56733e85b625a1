"""The N-best lists that stage 1 writes and later stages read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from voicefix.corpus.kaldi import write_text
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.errors import InputError
from voicefix.files import read_jsonl, write_jsonl


def write_lists(folder: Path, turns: Sequence[Turn]) -> None:
    lists = ({"id": turn.id, "nbest": [entry.to_dict() for entry in turn.nbest or ()]} for turn in turns)
    write_jsonl(folder / "nbest.jsonl", lists)
    write_text(folder / "text", {turn.id: turn.best for turn in turns})


def read_decoded_turns(data: Path, decode: Path, split: str) -> list[Turn]:
    path = decode / split / "nbest.jsonl"
    lists = {line["id"]: tuple(Hypothesis(**entry) for entry in line["nbest"]) for line in read_jsonl(path)}
    try:
        return [replace(turn, nbest=lists[turn.id]) for turn in read_turns(data / split)]
    except KeyError as turn_id:
        raise InputError(f"{path} has no list for turn {turn_id} of {data}; start from --stage 1") from None
