"""In a dry run, the folders that the steps so far would have written."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Plan:
    file: Path  # each step is a process of its own

    @classmethod
    def of_dry_run(cls) -> Plan | None:
        return cls(Path(name)) if (name := os.environ.get("VOICEFIX_PLAN")) else None

    def add(self, folder: Path) -> None:
        with self.file.open("a") as file:
            file.write(f"{folder.resolve()}\0")

    def first_rebuilt(self, inputs: Iterable[Path]) -> Path | None:
        folders = [*filter(None, self.file.read_text().split("\0"))]
        return next((path for path in inputs if any(map(path.resolve().is_relative_to, folders))), None)
