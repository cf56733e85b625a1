"""Find the entries of a word list that sound like a given sound."""

from collections import defaultdict
from collections.abc import Mapping

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein


class SoundIndex:
    def __init__(self, sounds: Mapping[str, str]) -> None:
        """`sounds` gives each entry's `sound_of`. Of equally near entries, the earlier ones come first."""
        self._entries = defaultdict(list)
        for entry, sound in sounds.items():
            self._entries[sound].append(entry)
        self._sounds = list(self._entries)

    def same(self, sound: str) -> list[str]:
        return self._entries.get(sound, [])

    def near(self, sound: str, count: int, most_edits: int | None = None) -> list[tuple[str, int]]:
        """The nearest entries, each with its number of phone edits."""
        hits = process.extract(
            sound, self._sounds, scorer=Levenshtein.distance, limit=count, score_cutoff=most_edits
        )
        return [(entry, edits) for other, edits, _ in hits for entry in self._entries[other]][:count]
