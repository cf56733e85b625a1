"""Draw assistant requests from a small grammar of phrasings and slot values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from voicefix.files import read_yaml

# Of every five entries in a list, three serve all splits, and these places serve one split alone.
OWN_PLACE = {"dev": 3, "test": 4}
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Request:
    text: str
    extension: str  # what a steer would add
    reply: str  # how the assistant's answer starts


class RequestGrammar:
    def __init__(self, path: Path, split: str) -> None:
        grammar = read_yaml(path)
        self.repair_openers: list[str] = grammar["repair_openers"]
        self._slots = {name: _entries_for(split, values) for name, values in grammar["slots"].items()}
        self._intents = [
            intent | {"phrasings": _entries_for(split, intent["phrasings"])}
            for intent in grammar["intents"].values()
        ]

    def draw(self, random: Random) -> Request:
        intent = random.choice(self._intents)
        text, extension = (
            _SLOT.sub(lambda slot: random.choice(self._slots[slot[1]]), random.choice(intent[part]))
            for part in ("phrasings", "extensions")
        )
        return Request(text, extension, intent["reply"])


def _entries_for(split: str, entries: Sequence[str]) -> list[str]:
    others = {place for name, place in OWN_PLACE.items() if name != split}
    return [entry for index, entry in enumerate(entries) if index % 5 not in others]
