"""Join a request and the steer that extends it."""

from itertools import takewhile

DIGITS = {"zero", "oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}
SHORTEST_CODE = 5  # digits or letters in a row; "seven" and "seven oh five" are a time


def merge(first: str, second: str) -> str:
    """Words that end the request and start the steer are kept once, unless a code is being dictated."""
    before, after = first.split(), second.split()
    lengths = range(min(len(before), len(after)), 0, -1)
    overlap = next((length for length in lengths if before[-length:] == after[:length]), 0)
    ending, opening = ([*takewhile(_is_dictated, words)] for words in (reversed(before), after))
    if overlap <= min(len(ending), len(opening)) and len(ending) + len(opening) >= SHORTEST_CODE:
        overlap = 0
    return " ".join([*before, *after[overlap:]])


def _is_dictated(word: str) -> bool:
    return word in DIGITS or len(word) == 1
