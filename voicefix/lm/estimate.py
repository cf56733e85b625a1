"""Estimate an interpolated Kneser-Ney model, which KenLM's Python package cannot do."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from voicefix.files import write_lines

Gram = tuple[str, ...]
START, END, UNKNOWN = "<s>", "</s>", "<unk>"
NEVER = -99.0  # ARPA's log probability for <s>
DEFAULT_DISCOUNT = 0.5  # for text too short to estimate one from


def write_arpa(path: Path, sentences: Iterable[str], order: int) -> None:
    counts = _count(sentences, order)
    counts[0][(UNKNOWN,)] = 0
    lower: dict[Gram, float] = {(): 1 / len(counts[0])}
    probabilities = []
    backoffs: dict[Gram, float] = {}
    for grams in counts:
        discount = _discount(grams)
        totals: Counter[Gram] = Counter()
        followers: Counter[Gram] = Counter()
        for gram, count in grams.items():
            totals[gram[:-1]] += count
            followers[gram[:-1]] += count > 0
        backoffs |= {history: discount * followers[history] / total for history, total in totals.items()}
        lower = {
            gram: max(count - discount, 0) / totals[gram[:-1]] + backoffs[gram[:-1]] * lower[gram[1:]]
            for gram, count in grams.items()
        }
        probabilities.append(lower)
    probabilities[0] = {(START,): 0.0, **probabilities[0]}
    write_lines(path, _arpa_lines(probabilities, backoffs))


def _count(sentences: Iterable[str], order: int) -> list[Counter[Gram]]:
    """Occurrences for the longest n-grams; for shorter ones, the number of different words before them."""
    counts: list[Counter[Gram]] = [Counter() for _ in range(order)]
    for sentence, times in (Counter(sentences) or {"": 1}).items():
        words = (START, *sentence.split(), END)
        for end in range(2, len(words) + 1):
            gram = words[max(0, end - order) : end]
            counts[len(gram) - 1][gram] += times
    for length in range(order - 1, 0, -1):
        counts[length - 1].update(gram[1:] for gram in counts[length])
    return counts


def _discount(grams: Counter[Gram]) -> float:
    """Ney's estimate, from the n-grams seen once and twice."""
    frequencies = Counter(grams.values())
    once, twice = frequencies[1], frequencies[2]
    return once / (once + 2 * twice) if once and twice else DEFAULT_DISCOUNT


def _arpa_lines(probabilities: list[dict[Gram, float]], backoffs: dict[Gram, float]) -> Iterator[str]:
    # Very short sentences leave the top orders empty, and KenLM needs two orders.
    tables = [table for table in probabilities if table]
    yield "\\data\\"
    yield from (f"ngram {length}={len(table)}" for length, table in enumerate(tables, 1))
    for length, table in enumerate(tables, 1):
        yield f"\n\\{length}-grams:"
        for gram, probability in table.items():
            backoff = f"\t{math.log10(backoffs[gram]):.6f}" if gram in backoffs else ""
            yield f"{math.log10(probability) if probability else NEVER:.6f}\t{' '.join(gram)}{backoff}"
    yield "\n\\end\\"
