"""Prepared corpora: turns as Lhotse supervisions.

The manifests are plain JSON lines, read and written here without importing Lhotse, which takes seconds.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from voicefix.corpus.pairs import Pair, write_pairs
from voicefix.corpus.turn import SPLITS, Audio, Hypothesis, Turn, Word, previous_turns
from voicefix.errors import InputError
from voicefix.files import read_jsonl, read_versioned, write_json, write_jsonl, write_lines

log = logging.getLogger(__name__)

FORMAT = 1
SUPERVISIONS = "supervisions.jsonl.gz"
RECORDINGS = "recordings.jsonl.gz"


@dataclass(frozen=True)
class CorpusInfo:
    kind: str  # real, acted or simulated
    credit: str = ""
    lists: str = "the N-best lists that came with the corpus"  # names the first pass, if there are any
    notes: Sequence[str] = ()  # what a reader of its results should know


def write_corpus(
    folder: Path,
    info: CorpusInfo,
    splits: Mapping[str, Sequence[Turn]],
    pairs: Mapping[str, Sequence[Pair]] | None = None,
) -> None:
    write_json(folder / "corpus.json", {"format": FORMAT, **asdict(info)})
    for split in SPLITS:
        turns = splits.get(split, [])
        write_turns(folder / split, turns)
        write_pairs(folder / split, (pairs or {}).get(split, []))
        # All that the recogniser depends on: with these apart, an edited transcript does not rerun it.
        digests = (
            f"{turn.id} {turn.audio.digest} {'undecoded' if turn.nbest is None else 'decoded'}"
            + ("" if turn.words is None else " aligned")
            for turn in turns
            if turn.audio
        )
        write_lines(folder / split / "utt2digest", digests)
        log.info("%s: %s", split, describe_turns(turns))


def describe_turns(turns: Sequence[Turn]) -> str:
    hours = sum(turn.audio.duration for turn in turns if turn.audio) / 3600
    said = [(a.reference, b.reference) for a, b in zip(previous_turns(turns), turns, strict=True) if a]
    counts = {
        "turns": len(turns),
        "with references": sum(turn.reference is not None for turn in turns),
        "dialogs": len({turn.dialog for turn in turns}),
        "speakers": len({turn.speaker for turn in turns} - {None}),
        "repeats": sum(bool(first) and f"{second} ".startswith(f"{first} ") for first, second in said),
    }
    return ", ".join(
        [*(f"{count:,} {name}" for name, count in counts.items()), f"{hours:.2f} hours of audio"]
    )


def read_info(folder: Path) -> CorpusInfo:
    path = folder / "corpus.json"
    if not path.exists():
        raise InputError(f"{folder} is not a prepared corpus: it has no corpus.json")
    return CorpusInfo(**read_versioned(path, FORMAT))


def write_turns(folder: Path, turns: Sequence[Turn]) -> None:
    write_jsonl(folder / SUPERVISIONS, map(_to_supervision, turns))
    if recordings := {turn.audio.recording["id"]: turn.audio.recording for turn in turns if turn.audio}:
        write_jsonl(folder / RECORDINGS, recordings.values())


def read_turns(folder: Path) -> list[Turn]:
    """One split's turns, in spoken order."""
    path = folder / RECORDINGS
    recordings = {recording["id"]: recording for recording in read_jsonl(path)} if path.exists() else {}
    try:
        return [_to_turn(supervision, recordings) for supervision in read_jsonl(folder / SUPERVISIONS)]
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder / SUPERVISIONS}: not a manifest of turns: {error!r}") from None


def _to_supervision(turn: Turn) -> dict[str, Any]:
    custom = {
        "dialog": turn.dialog,
        "dialog_start": turn.start,
        "dialog_end": turn.end,
        "prompt": turn.prompt,
        "nbest": None if turn.nbest is None else [hypothesis.to_dict() for hypothesis in turn.nbest],
        "parse": turn.parse,
        "labels": turn.labels or None,
        "audio_digest": turn.audio.digest if turn.audio else None,
    }
    channel: int | list[int] = 0
    if turn.audio:
        if len(channels := turn.audio.recording["channel_ids"]) > 1:
            channel = channels if turn.audio.channel is None else turn.audio.channel
        recording, start, duration = turn.audio.recording["id"], turn.audio.offset, turn.audio.duration
    else:
        # Without sound, the dialog stands in for the recording.
        recording, start = turn.dialog, turn.start or 0.0
        duration = 0.0 if turn.start is None or turn.end is None else round(turn.end - turn.start, 6)
    supervision = {
        "id": turn.id,
        "recording_id": recording,
        "start": start,
        "duration": duration,
        "channel": channel,
        "text": turn.reference,
        "speaker": turn.speaker,
        "custom": _without_nones(custom),
    }
    # Lhotse's alignment times are relative to the recording.
    supervision["alignment"] = {
        tier: [[w.text, round(start + w.start, 3), round(w.end - w.start, 3), w.confidence] for w in items]
        for tier, items in (("word", turn.words), ("phone", turn.phones))
        if items is not None
    } or None
    return _without_nones(supervision)


def _to_turn(supervision: dict[str, Any], recordings: dict[str, Any]) -> Turn:
    custom, offset = supervision["custom"], supervision["start"]
    audio = None
    if "audio_digest" in custom:
        recording = recordings[supervision["recording_id"]]
        channel = supervision["channel"]
        is_one_of_several = isinstance(channel, int) and len(recording["channel_ids"]) > 1
        audio = Audio(
            recording,
            offset,
            supervision["duration"],
            custom["audio_digest"],
            channel if is_one_of_several else None,
        )
    tiers = {
        tier: tuple(
            Word(text, round(start - offset, 3), round(start - offset + duration, 3), confidence)
            for text, start, duration, confidence in items
        )
        for tier, items in supervision.get("alignment", {}).items()
    }
    return Turn(
        id=supervision["id"],
        dialog=custom["dialog"],
        speaker=supervision.get("speaker"),
        start=custom.get("dialog_start"),
        end=custom.get("dialog_end"),
        prompt=custom.get("prompt"),
        nbest=tuple(Hypothesis(**entry) for entry in custom["nbest"]) if "nbest" in custom else None,
        audio=audio,
        words=tiers.get("word"),
        phones=tiers.get("phone"),
        reference=supervision.get("text"),
        parse=custom.get("parse"),
        labels=custom.get("labels", {}),
    )


def _without_nones(record: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in record.items() if value is not None}
