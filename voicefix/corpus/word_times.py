"""Word times as CTM and as Praat TextGrids. Both count from the start of the recording."""

import re
from collections.abc import Sequence
from pathlib import Path

from praatio.data_classes.interval_tier import IntervalTier
from praatio.textgrid import Textgrid
from praatio.utilities.constants import Interval

from voicefix.corpus.turn import Turn
from voicefix.files import write_lines
from voicefix.fingerprint import text_digest


def write_ctm(path: Path, turns: Sequence[Turn]) -> None:
    rows = sorted(
        (
            turn.audio.recording["id"],
            turn.audio.offset + word.start,
            word.end - word.start,
            word.text,
            word.confidence,
        )
        for turn in turns
        if turn.audio
        for word in turn.words or ()
    )
    write_lines(path, ("{} 1 {:.3f} {:.3f} {} {:.3f}".format(*row) for row in rows))


def write_textgrids(folder: Path, turns: Sequence[Turn]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for turn in turns:
        if turn.audio is None or turn.words is None:
            continue
        offset, length = turn.audio.offset, turn.audio.recording["duration"]
        spans = ((offset + word.start, min(offset + word.end, length), word.text) for word in turn.words)
        grid = Textgrid()
        grid.addTier(
            IntervalTier("words", [Interval(*span) for span in spans if span[0] < span[1]], 0, length)
        )
        grid.save(str(folder / f"{file_stem(turn.id)}.TextGrid"), "long_textgrid", includeBlankSpaces=True)


def file_stem(turn_id: str) -> str:
    """The id itself if it is a safe file name; otherwise a safe part of it, made unique."""
    safe = re.sub(r"^\.|[^\w.+-]", "_", turn_id)
    if safe == turn_id and len(safe.encode()) <= 200:
        return safe
    return f"{safe[:40]}-{text_digest(turn_id)[:12]}"
