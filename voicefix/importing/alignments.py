"""Read the word times that a corpus brings, as CTM or TextGrids."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from praatio.textgrid import openTextgrid

from voicefix.asr.phones import CONSONANTS, VOWELS
from voicefix.corpus.turn import Word
from voicefix.errors import InputError
from voicefix.files import read_lines
from voicefix.importing.findings import LONGEST_LINE, Findings
from voicefix.importing.tables import read_number

SILENCES = {"", "sil", "sp", "spn", "!sil"}
CHANNELS = {"a": 0, "b": 1, "1": 0, "2": 1}


@dataclass(frozen=True)
class Track:
    """The words of one recording or turn, in the order of their middles."""

    name: str
    place: str
    words: Sequence[Word]
    phones: Sequence[Word] | None = None
    channel: int | None = None
    length: float | None = None


def read_tracks(path: Path, findings: Findings) -> list[Track]:
    with findings.at():
        return [_read_textgrid(path)] if path.suffix.lower() == ".textgrid" else _read_ctm(path, findings)
    return []


def _read_ctm(path: Path, findings: Findings) -> list[Track]:
    words, places = defaultdict(list), dict[tuple[str, int | None], str]()
    for number, line in read_lines(path, LONGEST_LINE):
        if line.startswith(";;"):
            continue
        with findings.at(place := f"{path}:{number}"):
            if len(cells := line.split()) < 5:
                raise InputError("expected a recording, a channel, a start, a duration and a word")
            start, duration = read_number(cells[2], "the start"), read_number(cells[3], "the duration")
            if min(start, duration) < 0:
                raise InputError("a time is negative")
            key = cells[0], CHANNELS.get(cells[1].lower())
            places.setdefault(key, place)
            words[key].append(Word(cells[4], start, start + duration))
    return [Track(key[0], places[key], sorted(own, key=middle), channel=key[1]) for key, own in words.items()]


def _read_textgrid(path: Path) -> Track:
    try:
        grid = openTextgrid(str(path), includeEmptyIntervals=False, reportingMode="silence")
    except Exception as error:  # praatio passes on whatever its parser meets
        raise InputError(f"{path}: not a TextGrid ({type(error).__name__}: {error})") from None

    def tier(kind: str) -> list[Word] | None:
        named = [own for own in grid.tiers if own.name.lower().removesuffix("s").endswith(kind)]
        spans = (span for own in named if own.tierType == "IntervalTier" for span in own.entries)
        return sorted((Word(s.label, s.start, s.end) for s in spans), key=middle) if named else None

    if (words := tier("word")) is None:
        raise InputError(
            f'{path}: no tier is named words; to leave it unread, use --prepare-opts "--alignments false"'
        )
    spoken = (phone for phone in tier("phone") or () if phone.text.lower() not in SILENCES)
    phones = [replace(phone, text=phone.text.upper().rstrip("012")) for phone in spoken]
    is_arpabet = phones and {phone.text for phone in phones} <= {*VOWELS, *CONSONANTS}
    return Track(path.stem, str(path), words, phones if is_arpabet else None, length=grid.maxTimestamp)


def middle(word: Word) -> float:
    return (word.start + word.end) / 2
