"""Write turns as lines of `turns.jsonl`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from voicefix.corpus.turn import Turn
from voicefix.files import write_jsonl


def to_line(turn: Turn) -> dict[str, Any]:
    names = ("dialog", "id", "speaker", "start", "end", "prompt", "reference", "parse")
    fields = {name: getattr(turn, name) for name in names} | {"relation": turn.labels.get("relation")}
    if turn.nbest is not None or not turn.audio:
        fields["nbest"] = [entry.to_dict() for entry in turn.nbest or ()]
    if audio := turn.audio:
        fields |= {"audio": audio.path, "audio_channel": audio.channel}
        if audio.duration != audio.recording["duration"]:
            fields |= {"audio_start": audio.offset, "audio_end": audio.offset + audio.duration}
    return {name: value for name, value in fields.items() if value is not None}


def write_turn_log(path: Path, turns: Sequence[Turn]) -> None:
    """The turns as a running system would get them."""
    write_jsonl(path, (to_line(turn.blind()) for turn in turns))
