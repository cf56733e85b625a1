"""A prepared corpus, in the formats that voicefix also reads."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

import yaml

from voicefix.corpus.conventions import Conventions
from voicefix.corpus.first_pass import read_other_lists
from voicefix.corpus.kaldi import as_key, write_text
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.pairs import read_pairs, write_pairs
from voicefix.corpus.turn import SPLITS, Audio, Turn
from voicefix.corpus.turn_log import to_line
from voicefix.files import replace_text, write_jsonl
from voicefix.importing.layout import DIALOGS, PROMPTS, SETTINGS


def export_corpus(data: Path, output: Path, layout: str, lists: str) -> None:
    """`layout` is turns or kaldi; `lists` is inline, kaldi or espnet."""
    splits = {split: read_turns(data / split) for split in SPLITS}
    conventions = _keeping_every_word(Conventions.read(data), [*chain(*splits.values())])
    if conventions != Conventions():
        replace_text(output / SETTINGS, yaml.safe_dump(asdict(conventions), allow_unicode=True))
    for split, turns in splits.items():
        folder = output / split
        write_pairs(folder, read_pairs(data / split))
        if layout == "kaldi":
            write_kaldi_directory(folder, turns)
        else:
            others = read_other_lists(data, turns) if split == "train" else []
            _write_log(folder / "turns.jsonl", turns, others, lists == "inline")
        if lists == "espnet":
            write_espnet_lists(folder, turns)
        elif lists == "kaldi" or layout == "kaldi":
            write_kaldi_lists(folder / "nbest", turns)


def _keeping_every_word(conventions: Conventions, turns: Sequence[Turn]) -> Conventions:
    """A built-in corpus may keep a word as it is written, which the normaliser would then change."""
    texts = {text for turn in turns for text in (turn.reference, *(own.text for own in turn.hypotheses))}
    words = sorted({word for text in texts if text for word in text.split()})
    changed = {word: word for word in words if conventions.normalise(word) != word}
    return replace(conventions, words=conventions.words | changed)


def _write_log(path: Path, turns: Sequence[Turn], others: Sequence[Turn], with_lists: bool) -> None:
    second = {turn.id: {"other_nbest": to_line(replace(turn, audio=None))["nbest"]} for turn in others}
    lines = (to_line(turn) | second.get(turn.id, {}) for turn in turns)
    write_jsonl(
        path, ({name: own for name, own in line.items() if with_lists or name != "nbest"} for line in lines)
    )


def write_kaldi_directory(folder: Path, turns: Sequence[Turn]) -> None:
    tables: defaultdict[str, dict[str, str]] = defaultdict(dict, {"text": {}})
    has_dialogs, positions = len({turn.dialog for turn in turns}) < len(turns), Counter[str]()
    has_audio = any(turn.audio for turn in turns)
    has_segments = any(t.audio and t.audio.duration != t.audio.recording["duration"] for t in turns)
    for turn in turns:
        dialog, speaker = as_key(turn.dialog), as_key(turn.speaker or turn.id)
        positions[dialog] += 1
        tables["utt2spk"][turn.id] = speaker
        if turn.reference is not None:
            tables["text"][turn.id] = turn.reference
        if has_dialogs:
            tables[DIALOGS][turn.id] = f"{dialog} {positions[dialog]}"
        if turn.prompt:
            tables[PROMPTS][turn.id] = " ".join(turn.prompt.split())
        if has_audio:
            name, sound = (
                _recording(turn.audio)
                if turn.audio
                else (turn.id, "sox -t raw -r 16000 -e signed -b 16 /dev/null -t wav - |")
            )
            tables["wav.scp"][name if has_segments else turn.id] = sound
            if has_segments:
                start, length = (turn.audio.offset, turn.audio.duration) if turn.audio else (0, 0)
                tables["segments"][turn.id] = f"{name} {start} {start + length}"
        elif None not in (turn.start, turn.end):
            tables["segments"][turn.id] = f"{dialog} {turn.start} {turn.end}"
    for turn_id, speaker in sorted(tables["utt2spk"].items()):
        tables["spk2utt"][speaker] = f"{tables['spk2utt'].get(speaker, '')} {turn_id}".lstrip()
    for name, table in tables.items():
        write_text(folder / name, table)


def _recording(audio: Audio) -> tuple[str, str]:
    """Its id, and its entry in `wav.scp`."""
    if audio.channel is None:
        return audio.recording["id"], audio.path
    number = audio.channel + 1
    return f"{audio.recording['id']}-{number}", f"sox {shlex.quote(audio.path)} -t wav - remix {number} |"


def write_kaldi_lists(folder: Path, turns: Sequence[Turn]) -> None:
    entries = {f"{turn.id}-{rank}": own for turn in turns for rank, own in enumerate(turn.nbest or (), 1)}
    for name, field in {"cost": "score", "ac_cost": "acoustic", "lm_cost": "lm"}.items():
        scores = {key: getattr(own, field) for key, own in entries.items()}
        if scores and None not in scores.values():
            write_text(folder / name, {key: str(-score) for key, score in scores.items()})
    if entries:
        write_text(folder / "words_text", {key: own.text for key, own in entries.items()})


def write_espnet_lists(folder: Path, turns: Sequence[Turn]) -> None:
    for rank in range(max((len(turn.nbest or ()) for turn in turns), default=0)):
        entries = {turn.id: turn.nbest[rank] for turn in turns if turn.nbest and rank < len(turn.nbest)}
        own = folder / "logdir" / "output.1" / f"{rank + 1}best_recog"
        write_text(own / "text", {key: entry.text for key, entry in entries.items()})
        write_text(own / "score", {key: f"tensor({entry.score})" for key, entry in entries.items()})
