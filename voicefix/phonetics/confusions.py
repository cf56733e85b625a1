"""How readily a recogniser takes one phone for another, and the edit distance weighted by that."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from voicefix import language
from voicefix.asr.phones import CONSONANTS, VOWELS
from voicefix.files import read_versioned, write_json
from voicefix.phonetics.lexicon import pronunciations

FORMAT = 1
PHONES = VOWELS + CONSONANTS
OTHER, GAP = len(PHONES), len(PHONES) + 1  # a letter of another script, and no phone at all
FIRST_CODE = 128  # from here, no letter's code is a phone's
# Added to the counts, so that a small corpus still finds a phone most like itself, then like its class.
PRIOR_SAME, PRIOR_CLASS, PRIOR_ANY = 30.0, 0.3, 0.1
CHEAPEST_EDIT = 0.5  # nats
BLOCK = 16  # phones

_CODES = {phone: chr(FIRST_CODE + index) for index, phone in enumerate(PHONES)}
Costs = NDArray[np.float32]


@language.cached(1 << 14)
def sound_of(text: str) -> str:
    """The first pronunciation, with one character a phone, so that string distances apply."""
    if " " in text:
        return "".join(map(sound_of, text.split()))
    return "".join(_CODES.get(phone, phone) for phone in pronunciations(text)[0]) if text else ""


@dataclass(frozen=True)
class PhoneConfusions:
    counts: NDArray[np.float64]  # (said, heard), with the prior

    @classmethod
    def learn(cls, said_and_heard: Iterable[tuple[str, str]]) -> PhoneConfusions:
        counts = np.full((GAP + 1, GAP + 1), PRIOR_ANY)
        for members in (slice(len(VOWELS)), slice(len(VOWELS), OTHER)):
            counts[members, members] = PRIOR_CLASS
        counts[:, GAP] = counts[GAP] = PRIOR_CLASS
        np.fill_diagonal(counts, PRIOR_SAME)
        counts[GAP, GAP] = PRIOR_SAME * len(PHONES)
        rows, columns = [], []
        for texts in said_and_heard:
            said, heard = map(sound_of, texts)
            counts[GAP, GAP] += len(said)  # chances for an insertion
            for tag, start, end, other_start, other_end in Levenshtein.opcodes(said, heard).as_list():
                gaps = chr(FIRST_CODE + GAP) * max(end - start, other_end - other_start)
                rows.append(gaps if tag == "insert" else said[start:end])
                columns.append(gaps if tag == "delete" else heard[other_start:other_end])
        np.add.at(counts, tuple(_classes(_codes(["".join(side)]))[0] for side in (rows, columns)), 1)
        return cls(counts)

    @classmethod
    def read(cls, path: Path) -> PhoneConfusions:
        return cls(np.array(read_versioned(path, FORMAT)["counts"]))

    def write(self, path: Path) -> None:
        names = [*PHONES, "<other>", "<none>"]
        write_json(path, {"format": FORMAT, "phones": names, "counts": self.counts.round(1).tolist()})

    @cached_property
    def costs(self) -> Costs:
        """In nats: how much less likely `heard` is than the phone itself."""
        log_counts = np.log(self.counts)
        costs = np.maximum(log_counts.diagonal()[:, None] - log_counts, CHEAPEST_EDIT)
        costs[OTHER, OTHER] = costs[OTHER, 0]  # two different letters; equal ones cost nothing
        return costs.astype(np.float32)

    def table_rows(self, said: Sequence[str], heard: Sequence[str]) -> Iterator[Costs]:
        """The rows of Levenshtein's table, for many pairs of sounds at once: (pairs, longest heard + 1)."""
        said_codes, heard_codes = _codes(said), _codes(heard)
        said_phones, heard_phones = _classes(said_codes), _classes(heard_codes)
        inserted = np.zeros((len(heard), heard_codes.shape[1] + 1), np.float32)
        np.cumsum(self.costs[GAP, heard_phones], axis=1, out=inserted[:, 1:])
        yield (row := inserted)
        # (phones, pairs, 1) against (pairs, heard): a block's costs are looked up in one go.
        for start in range(0, said_codes.shape[1], BLOCK):
            codes, phones = (own.T[start : start + BLOCK, :, None] for own in (said_codes, said_phones))
            substitutions = self.costs.take(phones * len(self.costs) + heard_phones) * (codes != heard_codes)
            for substitution, deletion in zip(substitutions, self.costs[phones, GAP], strict=True):
                substitution += row[:, :-1]
                row = row + deletion
                np.minimum(row[:, 1:], substitution, out=row[:, 1:])
                # A run of insertions costs the difference of two running sums.
                row -= inserted
                yield (row := np.minimum.accumulate(row, axis=1) + inserted)

    def distances(self, said: Sequence[str], heard: Sequence[str]) -> Costs:
        """The weighted distance of each pair of sounds."""
        said_ends, heard_ends = (np.array([*map(len, side)], int) for side in (said, heard))
        pairs = np.arange(len(said))
        ends = np.array([row[pairs, heard_ends] for row in self.table_rows(said, heard)])
        return np.maximum(ends[said_ends, pairs], 0).round(3)

    def mishear(self, sound: str, random: Random) -> str:
        """The sound with one phone changed or lost, drawn as the recogniser's errors are."""
        if not sound:
            return sound
        place = random.randrange(len(sound))
        weights = self.counts[phone := _classes(_codes([sound[place]]))[0, 0]].tolist()
        weights[phone] = weights[OTHER] = 0
        (heard,) = random.choices(range(GAP + 1), weights)
        return sound[:place] + ("" if heard == GAP else chr(FIRST_CODE + heard)) + sound[place + 1 :]


def _codes(sounds: Sequence[str]) -> NDArray[np.uint32]:
    """(sounds, the longest's length), padded with zeros."""
    strings = np.array(sounds, str)
    return strings.view(np.uint32).reshape(len(sounds), strings.itemsize // 4)


def _classes(codes: NDArray[np.uint32]) -> NDArray[np.intp]:
    places = codes.astype(np.intp) - FIRST_CODE
    return np.where((places >= 0) & (places <= GAP), places, OTHER)
