"""What a corpus puts in place of English: pronunciations, and the wording around a repair.

Nearly every feature reads these, so one language is in force for a whole process. A recipe's steps and their
workers find it through the environment, and a Resolver puts its model's in force.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from voicefix.files import read_versioned, write_json

FORMAT = 1
FILE, VARIABLE = "language.json", "VOICEFIX_LANGUAGE"


@dataclass(frozen=True)
class Language:
    english: bool = True
    pronunciations: Mapping[str, Sequence[str]] = field(default_factory=dict)  # with spaces between phones
    denials: Sequence[str] = ()  # as "no"
    openers: Sequence[str] = ()  # as "I said"
    contrasts: Sequence[str] = ()  # as "not" in "X, not Y"

    @classmethod
    def read(cls, path: Path) -> Language:
        """Plain English has no file."""
        return cls(**read_versioned(path, FORMAT)) if path.is_file() else PLAIN_ENGLISH

    def write(self, path: Path) -> None:
        if self != PLAIN_ENGLISH:
            write_json(path, {"format": FORMAT, **asdict(self)})


PLAIN_ENGLISH = Language()
_current: Language | None = None
_caches: list[Any] = []


def current() -> Language:
    global _current
    _current = _current or Language.read(Path(os.environ.get(VARIABLE, "")))
    return _current


def use(language: Language) -> None:
    global _current
    if language is not _current:
        _current = language
        for cache in _caches:
            cache.cache_clear()


def cached[Function: Callable](size: int) -> Callable[[Function], Function]:
    """`lru_cache`, for a function whose results depend on the language."""

    def decorate(function: Any) -> Any:
        _caches.append(lru_cache(size)(function))
        return _caches[-1]

    return decorate
