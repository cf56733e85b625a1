"""Section 3.1.1's two distances between queries."""

from collections.abc import Sequence
from functools import lru_cache, reduce

from doublemetaphone import doublemetaphone
from rapidfuzz.distance import Levenshtein

from voicefix import language
from voicefix.phonetics.lexicon import Pronunciation, pronunciations

Lattice = Sequence[Sequence[Pronunciation]]  # for each word, its alternatives


def metaphone_distance(first: str, second: str) -> int:
    """Edit distance between Double Metaphone codes: the least over the primary and the alternative ones."""
    return min(Levenshtein.distance(a, b) for a in _metaphones(first) for b in _metaphones(second))


@language.cached(1 << 13)
def phonetic_distance(first: str, second: str) -> int:
    """The fewest phone edits between any pronunciation of one text and any of the other."""
    if first == second:
        return 0
    return lattice_distance([*map(pronunciations, first.split())], [*map(pronunciations, second.split())])


def length_gap(first: str, second: str) -> int:
    """A quick lower bound on the phonetic distance."""
    (least, most), (other_least, other_most) = _phone_counts(first), _phone_counts(second)
    return max(0, least - other_most, other_least - most)


@language.cached(1 << 13)
def _phone_counts(text: str) -> tuple[int, int]:
    lengths = [[*map(len, pronunciations(word))] for word in text.split()]
    return sum(map(min, lengths)), sum(map(max, lengths))


def lattice_distance(first: Lattice, second: Lattice) -> int:
    """Levenshtein's table, where a row is a phone of `first` and a column a state of `second`."""
    arcs = _arcs(second)
    row = [0] + [sum(len(phones) for word in second for phones in word)] * (arcs[-1][1] if arcs else 0)
    for source, target, _ in arcs:
        row[target] = min(row[target], row[source] + 1)

    def advance(above: list[int], phone: str) -> list[int]:
        below = [cost + 1 for cost in above]
        for source, target, other in arcs:
            below[target] = min(below[target], above[source] + (phone != other), below[source] + 1)
        return below

    for word in first:
        ends = [reduce(advance, phones, row) for phones in word]
        row = [min(costs) for costs in zip(*ends, strict=True)] if len(ends) > 1 else ends[0]
    return row[-1]


def _arcs(lattice: Lattice) -> list[tuple[int, int, str]]:
    """(source, target, phone), with every arc into a state before any arc out of it."""
    arcs: list[tuple[int, int, str]] = []
    start = 0
    for word in lattice:
        end = start + 1 + sum(len(phones) - 1 for phones in word)
        inner = iter(range(start + 1, end))
        for phones in word:
            states = [start, *(next(inner) for _ in phones[1:]), end]
            arcs += zip(states[:-1], states[1:], phones, strict=True)
        start = end
    return arcs


@lru_cache(maxsize=1 << 13)
def _metaphones(text: str) -> set[str]:
    codes = [doublemetaphone(word) for word in text.split()]
    return {"".join(primary for primary, _ in codes), "".join(other or primary for primary, other in codes)}
