"""The rankers to train, each with its columns of the feature table."""

from dataclasses import asdict, dataclass
from pathlib import Path

from voicefix.files import read_json, write_json


@dataclass(frozen=True)
class System:
    name: str
    title: str
    columns: list[str]  # the first columns of the feature table
    skipped: str | None = None  # why the corpus cannot feed it


def write_systems(folder: Path, systems: list[System]) -> None:
    write_json(folder / "systems.json", [asdict(system) for system in systems])


def read_systems(folder: Path) -> list[System]:
    return [System(**record) for record in read_json(folder / "systems.json")]
