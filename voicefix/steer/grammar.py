"""Draw requests of other assistants from the patterns in egs/steer/conf/requests."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Annotated

from pydantic import Field

from voicefix.errors import InputError
from voicefix.steer.requests import Request, Slot
from voicefix.training.config import Config, read_checked

ADDITIONS = (0, 0, 1, 1, 1, 2, 2, 3)  # how many a request gets, if its intent takes any
_CHOICE = re.compile(r"\(([^()]*)\)")
_NAME = re.compile(r"\{(\w+)\}")
_Intents = dict[str, dict[str, Annotated[list[str], Field(min_length=2)]]]  # by domain


class _Lists(Config):
    values: dict[str, str]
    additions: dict[str, str]


class Grammar:
    def __init__(self, folder: Path, words: Sequence[str]) -> None:
        """`words` fill {word}."""
        values = folder / "values.yaml"
        lists = _Lists.read(values)
        self._values, self._additions = _entries(lists.values) | {"word": [*words]}, _entries(lists.additions)
        self._check(str(values), [], [*lists.values.values(), *lists.additions.values()])
        self.intents = []
        for path in sorted({*folder.glob("*.yaml")} - {values}):
            for domain, intents in read_checked(path, _Intents).items():
                for intent, (takes, *patterns) in intents.items():
                    self._check(f"{path}: {intent}", takes.split(), patterns)
                    self.intents.append((domain, f"{domain}.{intent}", takes.split(), patterns))
        if not self.intents:
            raise InputError(f"{folder} has no file of intents beside values.yaml")
        # An intent with more patterns has more to teach.
        self._draws = [intent for intent in self.intents for _ in range(2 + len(intent[3]))]

    def draw(self, random: Random) -> Request:
        domain, intent, takes, patterns = random.choice(self._draws)
        words, slots = list[str](), []

        def add(pattern: str, label: str | None = None) -> None:
            start = len(words)
            words.extend(self._fill(pattern, random).split())
            if label:
                slots.append(Slot(label, start, len(words)))

        # A value that is part of a word, as in "{person}'s", is no slot.
        for piece in _choose(random.choice(patterns), random).split():
            add(piece, slot[1] if (slot := _NAME.fullmatch(piece)) else None)
        for name in random.sample(takes, min(len(takes), random.choice(ADDITIONS))):
            add(random.choice(self._additions[name]), f"+{name}")
        return Request(" ".join(words), domain, intent, tuple(slots))

    def _check(self, place: str, additions: Sequence[str], patterns: Sequence[str]) -> None:
        unknown = {*additions} - {*self._additions} | {*_NAME.findall(" ".join(patterns))} - {*self._values}
        if unknown:
            raise InputError(f"{place}: values.yaml has no list '{min(unknown)}'")

    def _fill(self, pattern: str, random: Random) -> str:
        return _NAME.sub(
            lambda name: self._fill(random.choice(self._values[name[1]]), random), _choose(pattern, random)
        )


def _choose(pattern: str, random: Random) -> str:
    return _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), pattern)


def _entries(lists: Mapping[str, str]) -> dict[str, list[str]]:
    return {name: [entry.strip() for entry in own.split(",")] for name, own in lists.items()}
