"""What a simulated user asks for: requests drawn from a small grammar, or from a list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Protocol

from voicefix.files import read_yaml

# Of every five entries in a list, three serve all splits, and these places serve one split alone.
OWN_PLACE = {"dev": 3, "test": 4}
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Request:
    text: str
    extension: str  # what a steer would add, if anything
    similar: str  # the text with another value in a slot, if it has one
    reply: str  # how the assistant's answer starts


class Requests(Protocol):
    def draw(self, random: Random) -> Request: ...


@dataclass(frozen=True)
class RequestList:
    """Each of the groups is drawn from equally often."""

    groups: Sequence[Sequence[Request]]

    def draw(self, random: Random) -> Request:
        return random.choice(random.choice(self.groups))


class RequestGrammar:
    def __init__(self, path: Path, split: str) -> None:
        grammar = read_yaml(path)
        self._slots = {name: _entries_for(split, values) for name, values in grammar["slots"].items()}
        self._intents = [
            intent | {"phrasings": _entries_for(split, intent["phrasings"])}
            for intent in grammar["intents"].values()
        ]

    def draw(self, random: Random) -> Request:
        intent = random.choice(self._intents)
        phrasing = random.choice(intent["phrasings"])
        text, extension, similar = (
            _SLOT.sub(lambda slot: random.choice(self._slots[slot[1]]), pattern)
            for pattern in (phrasing, random.choice(intent["extensions"]), phrasing)
        )
        return Request(text, extension, "" if similar == text else similar, intent["reply"])


def _entries_for(split: str, entries: Sequence[str]) -> list[str]:
    others = {place for name, place in OWN_PLACE.items() if name != split}
    return [entry for index, entry in enumerate(entries) if index % 5 not in others]
