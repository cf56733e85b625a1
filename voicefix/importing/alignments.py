"""Word times that a corpus brings, as CTM or TextGrids."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from praatio.textgrid import openTextgrid

from voicefix.asr.phones import CONSONANTS, VOWELS
from voicefix.corpus.audio import OVERSHOOT_SECONDS
from voicefix.corpus.text import Normaliser
from voicefix.corpus.turn import Audio, Turn, Word
from voicefix.corpus.word_times import file_stem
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
    return [
        Track(key[0], places[key], sorted(own, key=_middle), channel=key[1]) for key, own in words.items()
    ]


def _read_textgrid(path: Path) -> Track:
    try:
        grid = openTextgrid(str(path), includeEmptyIntervals=False, reportingMode="silence")
    except Exception as error:  # praatio passes on whatever its parser meets
        raise InputError(f"{path}: not a TextGrid ({type(error).__name__}: {error})") from None

    def tier(kind: str) -> list[Word] | None:
        named = [own for own in grid.tiers if own.name.lower().removesuffix("s").endswith(kind)]
        spans = (span for own in named if own.tierType == "IntervalTier" for span in own.entries)
        return sorted((Word(s.label, s.start, s.end) for s in spans), key=_middle) if named else None

    if (words := tier("word")) is None:
        raise InputError(
            f'{path}: no tier is named words; to leave it unread, use --prepare-opts "--alignments false"'
        )
    spoken = (phone for phone in tier("phone") or () if phone.text.lower() not in SILENCES)
    phones = [replace(phone, text=phone.text.upper().rstrip("012")) for phone in spoken]
    is_arpabet = phones and {phone.text for phone in phones} <= {*VOWELS, *CONSONANTS}
    return Track(path.stem, str(path), words, phones if is_arpabet else None, length=grid.maxTimestamp)


class Timer:
    """Gives turns their words from tracks, which may be named after a recording, its file, or a turn."""

    def __init__(self, tracks: Sequence[Track], normalise: Normaliser) -> None:
        self._normalise, self._tracks = normalise, defaultdict(list)
        for track in tracks:
            self._tracks[track.name].append(track)
        self.used: set[str] = set()  # the tracks' places

    def __call__(self, turn: Turn) -> Turn:
        found = [self.timed(turn, track, offset) for track, offset in self._tracks_of(turn)]
        found = [own for own in found if own.words] or found
        if len({tuple(word.text for word in own.words or ()) for own in found}) > 1:
            places = " and ".join(track.place for track, _ in self._tracks_of(turn))
            raise InputError(f"{places} give the turn different words; keep one")
        return max(found, key=lambda own: own.phones is not None, default=turn)

    def _tracks_of(self, turn: Turn) -> Iterator[tuple[Track, float]]:
        """Each with the time in it at which the turn starts."""
        if (audio := turn.audio) is None:
            return
        recording = audio.recording["id"]
        names = (turn.id, file_stem(turn.id), recording, Path(audio.path).stem)
        name = next((name for name in names if name in self._tracks), "")
        tracks = self._tracks.get(name, [])
        if len({track.channel for track in tracks}) > 1 and audio.channel is not None:
            tracks = [track for track in tracks if track.channel in (None, audio.channel)]
        for track in tracks:
            self.used.add(track.place)
            last = track.length or max((word.end for word in track.words), default=0)
            fits = last <= audio.duration + OVERSHOOT_SECONDS
            is_turns_own = name in names[:2] and name != recording
            if not fits and last > audio.recording["duration"] + OVERSHOOT_SECONDS:
                raise InputError(f"the times at {track.place} run to {last:.2f} s, past the end of the audio")
            yield track, 0.0 if is_turns_own and fits else audio.offset

    def timed(self, turn: Turn, track: Track, offset: float) -> Turn:
        assert turn.audio
        words = [part for word in _within(track.words, offset, turn.audio) for part in self._spoken(word)]
        phones = _tidy(_within(track.phones or (), offset, turn.audio))
        return replace(turn, words=_tidy(words), phones=phones or None)

    def _spoken(self, word: Word) -> Iterator[Word]:
        """ "7:30" is two words, which share its time by their lengths."""
        parts = [] if word.text.lower() in SILENCES else self._normalise(word.text).split()
        start, pace = word.start, (word.end - word.start) / max(1, sum(map(len, parts)))
        for part in parts:
            yield Word(part, start, start := start + pace * len(part))


def _middle(word: Word) -> float:
    return (word.start + word.end) / 2


def _within(words: Sequence[Word], offset: float, audio: Audio) -> list[Word]:
    first, last = (bisect_left(words, time, key=_middle) for time in (offset, offset + audio.duration))
    return [
        Word(w.text, max(0, w.start - offset), min(audio.duration, w.end - offset)) for w in words[first:last]
    ]


def _tidy(words: Sequence[Word]) -> tuple[Word, ...]:
    """To the millisecond, and without overlaps."""
    tidied, end = [], 0.0
    for word in words:
        start = max(end, round(word.start, 3))
        tidied.append(Word(word.text, start, end := max(start, round(word.end, 3))))
    return tuple(tidied)
