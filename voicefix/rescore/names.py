"""A user's list of names, such as contacts or a catalogue."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from voicefix.corpus.text import Normaliser
from voicefix.errors import InputError, raise_faults
from voicefix.files import read_json, read_lines, write_json
from voicefix.guess.edits import Edit, apply
from voicefix.guess.knowledge import phrases
from voicefix.phonetics.confusions import sound_of

NAMES = "names.json"
MOST_NAMES, LONGEST_NAME = 100_000, 12  # the latter in words
LONGEST_SPAN = 6  # heard words that a name may replace
FARTHEST = 0.6  # the share of their phones and letters in which the two may differ


def read_names(path: Path, normalise: Normaliser) -> list[str]:
    """One a line, normalised as transcripts are."""
    names: dict[str, None] = {}
    faults = []
    for number, line in read_lines(path):
        if name := normalise(line):
            if len(name.split()) > LONGEST_NAME:
                faults.append(f"{path}:{number}: a name may have {LONGEST_NAME} words; write one name a line")
            names[name] = None
        if len(names) > MOST_NAMES:
            raise InputError(f"{path}:{number}: the list may have {MOST_NAMES:,} names")
    raise_faults(faults)
    if not names:
        raise InputError(f"{path} holds no names")
    return [*names]


def write_names(folder: Path, names: Sequence[str]) -> None:
    write_json(folder / NAMES, {name: sound_of(name) for name in names})


class Names:
    def __init__(self, folder: Path) -> None:
        sounds: dict[str, str] = read_json(folder / NAMES) if (folder / NAMES).exists() else {}
        self._known, self._names, self._sounds = sounds.keys(), [*sounds], [*sounds.values()]
        self._longest = max((len(name.split()) for name in sounds), default=0)

    def __bool__(self) -> bool:
        return bool(self._names)

    def covered(self, words: Sequence[str]) -> set[int]:
        """The places of the words that belong to a name."""
        spans = (
            range(start, end) for phrase, start, end in phrases(words, self._longest) if phrase in self._known
        )
        return {place for span in spans for place in span}

    def put_into(self, texts: Sequence[str], count: int) -> Iterator[str]:
        """For each text, those in which a name replaces the words most like it, in sound and spelling."""
        longest = min(self._longest + 2, LONGEST_SPAN)
        spans = [[*phrases(text.split(), longest)] for text in texts]
        heard = [*dict.fromkeys(phrase for own in spans for phrase, _, _ in own)]
        sounds = [*map(sound_of, heard)]
        likeness = _likeness(sounds, self._sounds) + _likeness(heard, self._names)
        matches = {}
        for phrase, sound, own in zip(heard, sounds, likeness, strict=True):
            near = np.flatnonzero(own > 2 * (1 - FARTHEST))
            # Short words resemble some name by chance, so a longer match counts more.
            merits = own[near] / 2 - 1 / (2 + len(sound))
            matches[phrase] = [(merits[n], near[n]) for n in np.argsort(-merits, kind="stable")[:count]]
        for text, own in zip(texts, spans, strict=True):
            edits = {
                Edit(start, end, self._names[name]): merit
                for phrase, start, end in own
                for merit, name in matches[phrase]
            }
            yield from (apply(text.split(), [edit]) for edit in nlargest(count, edits, key=edits.__getitem__))


def _likeness(heard: Sequence[str], names: Sequence[str]) -> NDArray[np.float32]:
    return cdist(heard, names, scorer=Levenshtein.normalized_similarity)
