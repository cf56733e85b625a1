"""The record, inside an output folder, of what the folder was made from."""

import hashlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from voicefix.files import read_versioned, write_json
from voicefix.fingerprint import FileSet

STAMP_FILE = ".stamp.json"
FORMAT = 1


@dataclass
class Stamp:
    step: str
    options: dict[str, Any]
    inputs: dict[str, list[str]]  # name: [status, content], as FileSet gives them
    sources: dict[str, str]
    packages: dict[str, str]
    found_inputs: list[str] = field(default_factory=list)  # files that the step met while it ran
    outputs: list[str] = field(default_factory=list)
    skipped: str | None = None  # why the corpus could not feed the step
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> Stamp | None:
        path = folder / STAMP_FILE
        return cls(**read_versioned(path, FORMAT)) if path.exists() else None

    def write(self, folder: Path) -> None:
        write_json(folder / STAMP_FILE, asdict(self))

    @property
    def digest(self) -> str:
        """Of all that shapes the output."""
        contents = {name: content for name, (_, content) in self.inputs.items()}
        return hashlib.sha256(repr([self.options, contents, self.sources]).encode()).hexdigest()[:16]

    def missing_outputs(self, folder: Path) -> list[str]:
        return [name for name in self.outputs if not (folder / name).exists()]

    def changes(self, options: dict[str, Any], inputs: dict[str, FileSet]) -> list[str]:
        """Say, in words, which options and inputs differ from those recorded."""
        changes = [
            f"--{name.replace('_', '-')} changed from {self.options[name]} to {value}"
            for name, value in options.items()
            # An option that is new since then comes with changed source, which is judged apart.
            if name in self.options and self.options[name] != value
        ]
        for name in sorted(inputs.keys() | self.inputs.keys()):
            status, content = self.inputs.get(name, ("", ""))
            if name not in inputs or (inputs[name].status != status and inputs[name].content != content):
                changes.append(f"its input '{name}' changed")
        return changes
