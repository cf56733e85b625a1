"""Tell whether files have changed: by size and time when those agree, and by content when they do not."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path


def file_digest(path: Path | str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def text_digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def walk(folder: Path, skip: Callable[[Path], bool] = lambda _: False) -> Iterator[str]:
    """Yield the relative names of the files in a folder, at any depth, without the hidden ones.

    `skip` tells which folders to stay out of.
    """
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        visited.add(os.path.realpath(parent))
        folders[:] = sorted(
            name
            for name in folders
            if name[0] != "."
            and os.path.realpath(f"{parent}/{name}") not in visited
            and not skip(Path(parent, name))
        )
        prefix = os.path.relpath(parent, folder) + "/"
        yield from ((prefix + name).removeprefix("./") for name in sorted(names) if name[0] != ".")


@dataclass
class FileSet:
    """Files and folders that count as one input. `pattern` selects in a folder; `|` means or."""

    paths: Sequence[Path]
    pattern: str = "*"
    named: bool = False  # whether it matters where the single files lie

    @cached_property
    def _files(self) -> list[tuple[str, Path]]:
        files = []
        for path in self.paths:
            if path.is_dir():
                names = (n for n in walk(path) if any(fnmatch(n, one) for one in self.pattern.split("|")))
                files += [(name, path / name) for name in names]
            else:
                files.append((str(path) if self.named else "", path))
        return [(name, path) for name, path in files if path.is_file()]

    @cached_property
    def status(self) -> str:
        """Cheap. The change time catches a replacement that keeps the size and the modification time."""
        stats = ((name, path.stat()) for name, path in self._files)
        return text_digest([(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats])

    @cached_property
    def content(self) -> str:
        return text_digest([(name, file_digest(path)) for name, path in self._files])
