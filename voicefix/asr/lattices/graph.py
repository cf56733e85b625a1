"""A decoding graph's parts, as arrays for k2: a lexicon in the recogniser's tokens, and an n-gram model."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from voicefix.errors import InputError
from voicefix.files import read_lines
from voicefix.lm.estimate import END, START, UNKNOWN, Gram
from voicefix.lm.model import LN_10

log = logging.getLogger(__name__)

MOST_GRAMS = 1_000_000  # compiling takes memory in proportion, in each job
FINAL = -1  # k2's label for an arc into the final state
Grams = dict[Gram, tuple[float, float]]  # the log probability and the back-off weight, in nats
Lexicon = dict[str, tuple[int, ...]]


def read_arpa(path: Path) -> Grams:
    grams: Grams = {}
    order = declared = 0
    for number, line in read_lines(path):
        try:
            if line.startswith("\\") and line.endswith("-grams:"):
                order = int(line[1 : -len("-grams:")])
            elif line == "\\end\\" and (END,) in grams:
                return grams
            elif order and not line.startswith("\\"):
                probability, *rest = line.split()
                words, (backoff,) = rest[:order], rest[order:] or ["0"]
                if len(words) < order:
                    raise ValueError
                grams[tuple(words)] = LN_10 * float(probability), LN_10 * float(backoff)
            elif line.startswith("ngram ") and (declared := declared + int(line.split("=")[-1])) > MOST_GRAMS:
                raise InputError(
                    f"{path}:{number}: --search k2 takes {MOST_GRAMS:,} n-grams; prune the model"
                )
        except ValueError:
            raise InputError(f"{path}:{number}: not a line of an ARPA model") from None
    raise InputError(f"{path} is not a whole ARPA model: it has no {END}, or no \\end\\")


def make_lexicon(grams: Grams, spell: Callable[[str], Sequence[int] | None], path: Path) -> Lexicon:
    """The model's words that the recogniser can write. No other word can be recognised."""
    words = [gram[0] for gram in grams if len(gram) == 1 and gram[0].lower() not in (START, END, UNKNOWN)]
    lexicon = {word: tuple(tokens) for word in words if (tokens := spell(word))}
    if not lexicon:
        raise InputError(f"the recogniser's tokens spell no word of {path}")
    if left_out := [word for word in words if word not in lexicon]:
        log.warning("%s: words that the tokens cannot spell (%d): %s", path.name, len(left_out), left_out[:5])
    return lexicon


def graph_parts(
    grams: Grams, lexicon: Lexicon, tokens: int, separator: int | None, weight: float, word_bonus: float
) -> dict[str, Any]:
    """The input of k2_worker.compile_graph. Tokens are numbered as in k2, with 0 for the blank."""
    numbers = {word: number for number, word in enumerate(lexicon, 1)}
    back_off = len(numbers) + 1
    grammar = np.array(sorted(_grammar(grams, numbers, back_off, word_bonus)))
    return {
        "tokens": tokens,
        "words": back_off,
        "lexicon": np.array(_lexicon(lexicon, tokens, separator, back_off)),
        "grammar": grammar[:, :3].astype(np.int32),
        "grammar_scores": weight * grammar[:, 3],
    }


def _lexicon(lexicon: Lexicon, tokens: int, separator: int | None, back_off: int) -> list[tuple[int, ...]]:
    """L: (state, next state, token, word). Labels past the tokens make it determinisable."""
    arcs = [(0, 0, tokens, back_off)]
    if separator is not None:
        arcs.append((0, 0, separator, 0))  # a recogniser may write several between two words
    beginnings = {spelling[:end] for spelling in lexicon.values() for end in range(1, len(spelling))}
    sharers: dict[tuple[int, ...], list[str]] = {}
    for word, spelling in lexicon.items():
        sharers.setdefault(spelling, []).append(word)
    states = 1
    for number, (word, spelling) in enumerate(lexicon.items(), 1):
        if spelling in beginnings or len(sharers[spelling]) > 1:
            spelling += (tokens + 1 + sharers[spelling].index(word),)
        path = [0, *range(states, states := states + len(spelling) - 1), 0]
        arcs += [(path[n], path[n + 1], token, 0 if n else number) for n, token in enumerate(spelling)]
    return sorted([*arcs, (0, states, FINAL, FINAL)])


def _grammar(
    grams: Grams, numbers: Mapping[str, int], back_off: int, word_bonus: float
) -> Iterator[tuple[int, int, int, float]]:
    """G: (state, next state, word, score). A state is a history that some n-gram continues."""
    histories = dict.fromkeys([(START,), (), *(gram[:-1] for gram in grams)])
    states = {history: state for state, history in enumerate(histories)}

    def leading_to(history: Gram) -> tuple[int, float]:
        """The state for a history, and the back-off weights on the way to it."""
        score = 0.0
        while history not in states:
            score, history = score + grams.get(history, (0.0, 0.0))[1], history[1:]
        return states[history], score

    longest = max(map(len, grams)) - 1
    for gram, (score, _) in grams.items():
        if gram[-1] == END:
            yield states[gram[:-1]], len(states), FINAL, score
        elif gram[-1] in numbers:
            state, rest = leading_to(gram[len(gram) > longest :])
            yield states[gram[:-1]], state, numbers[gram[-1]], score + rest + word_bonus
    for history, source in states.items():
        if history:
            state, rest = leading_to(history[1:])
            yield source, state, back_off, grams.get(history, (0.0, 0.0))[1] + rest
