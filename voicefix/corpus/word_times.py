"""Word times as CTM and as Praat TextGrids. Both count from the start of the recording."""

import re
from collections.abc import Sequence
from pathlib import Path

from praatio.data_classes.interval_tier import IntervalTier
from praatio.textgrid import Textgrid
from praatio.utilities.constants import Interval

from voicefix.corpus.kaldi import as_key
from voicefix.corpus.turn import Turn
from voicefix.files import write_lines
from voicefix.fingerprint import text_digest


def write_ctm(path: Path, turns: Sequence[Turn]) -> None:
    """Without audio, the dialog stands in for the recording; without times too, the turn does."""
    rows = []
    for turn in turns:
        if turn.audio:
            name, channel, offset = turn.audio.recording["id"], turn.audio.channel or 0, turn.audio.offset
        else:
            name, channel, offset = (
                turn.id if turn.start is None else as_key(turn.dialog),
                0,
                turn.start or 0,
            )
        rows += [
            (name, channel + 1, offset + w.start, w.end - w.start, w.text, w.confidence)
            for w in turn.words or ()
        ]
    rows.sort(key=lambda row: row[:3])
    write_lines(path, ("{} {} {:.3f} {:.3f} {} {:.3f}".format(*row) for row in rows))


def write_textgrids(folder: Path, turns: Sequence[Turn]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for turn in turns:
        if turn.audio is None or turn.words is None:
            continue
        offset, length = turn.audio.offset, turn.audio.recording["duration"]
        grid = Textgrid()
        for tier, items in (("words", turn.words), ("phones", turn.phones)):
            if items is not None:
                limits = [
                    *(offset + word.start for word in items[1:]),
                    length,
                ]  # rounding can make an overlap
                spans = (
                    Interval(offset + word.start, min(offset + word.end, limit, length), word.text)
                    for word, limit in zip(items, limits, strict=False)
                )
                grid.addTier(IntervalTier(tier, [span for span in spans if span.start < span.end], 0, length))
        grid.save(str(folder / f"{file_stem(turn.id)}.TextGrid"), "long_textgrid", includeBlankSpaces=True)


def file_stem(turn_id: str) -> str:
    """The id itself if it is a safe file name; otherwise a safe part of it, made unique."""
    safe = re.sub(r"^\.|[^\w.+-]", "_", turn_id)
    if safe == turn_id and len(safe.encode()) <= 200:
        return safe
    return f"{safe[:40]}-{text_digest(turn_id)[:12]}"
