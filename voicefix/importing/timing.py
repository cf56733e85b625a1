"""Give each turn its words from the times that a corpus brings."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from voicefix.corpus.audio import OVERSHOOT_SECONDS
from voicefix.corpus.text import Normaliser
from voicefix.corpus.turn import Audio, Turn, Word
from voicefix.corpus.word_times import file_stem
from voicefix.errors import InputError
from voicefix.importing.alignments import SILENCES, Track, middle, read_tracks
from voicefix.importing.draft import Made
from voicefix.importing.findings import Findings
from voicefix.importing.layout import Layout, Part, split_of


def with_word_times(
    layout: Layout, parts: Sequence[Made], normalise: Normaliser, findings: Findings
) -> list[Made]:
    """Where a part has times, a turn that lacks them gets none: our aligner would measure differently."""
    tracks = {path: read_tracks(path, findings) for path in layout.alignments}
    timed_parts, used = [], set[str]()
    for part, made in zip(layout.parts, parts, strict=True):
        timer = _Timer(
            [track for path in tracks if _may_be_of(path, part, layout) for track in tracks[path]], normalise
        )
        timed = []
        for draft, turn in made:
            with findings.at(draft.place):
                turn = timer(turn)
                if turn.audio and turn.words is None and draft.words is not None:
                    turn = timer.timed(
                        turn, Track("", "", sorted(draft.words, key=lambda w: w.start)), turn.audio.offset
                    )
            timed.append((draft, turn))
        if any(turn.words for _, turn in timed):
            findings.count(
                "Turns that the word times leave out", [t.id for _, t in timed if t.audio and t.words is None]
            )
            timed = [(draft, replace(turn, words=turn.words or ())) for draft, turn in timed]
        timed_parts.append(timed)
        used |= timer.used
    strangers = [f"{own.name} at {own.place}" for own in chain(*tracks.values()) if own.place not in used]
    findings.count("Word times of no turn with audio, which are not read", strangers)
    return timed_parts


def _may_be_of(path: Path, part: Part, layout: Layout) -> bool:
    """Two splits may give their recordings the same names."""
    split = split_of(str(path.parent.relative_to(layout.root)))
    return not part.split or split in (None, part.split)


class _Timer:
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


def _within(words: Sequence[Word], offset: float, audio: Audio) -> list[Word]:
    first, last = (bisect_left(words, time, key=middle) for time in (offset, offset + audio.duration))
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
