"""Text, JSON and YAML files, written so that equal content gives equal bytes."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from voicefix.errors import InputError


def read_lines(path: Path, longest: int | None = None) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, stripped, with their numbers."""
    return ((number, line) for number, raw in enumerate(all_lines(path, longest), 1) if (line := raw.strip()))


def all_lines(path: Path, longest: int | None = None) -> Iterator[str]:
    """Without their ends. A line may have `longest` bytes."""
    number = 0
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            # Old Macs, and some spreadsheets still, end a line with a carriage return alone.
            for number, raw in enumerate(chain.from_iterable(map(bytes.splitlines, lines)), 1):
                if longest and len(raw) > longest:
                    raise InputError(f"{path}:{number}: the line is longer than the limit, {longest:,} bytes")
                if b"\0" in raw:  # UTF-16 has these
                    raise UnicodeError
                yield raw.decode().removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(f"{path}:{number}: not UTF-8 text; save the file as UTF-8") from None
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path}: damaged gzip file: {error}") from None


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A zero time stamp, so that a step which gives the same result does not outdate later steps.
    with gzip.GzipFile(path, "wb", 3, mtime=0) if path.suffix == ".gz" else path.open("wb") as file:
        file.writelines(f"{line}\n".encode() for line in lines)


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    """A JSON record without its `format`, which has to be `version`."""
    record: dict[str, Any] = read_json(path)
    if (found := record.pop("format", None)) != version:
        raise InputError(f"{path}: written in format {found}; upgrade voicefix to read it")
    return record


def read_jsonl(path: Path) -> Iterator[Any]:
    for number, line in read_lines(path):
        try:
            yield json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}:{number}: not JSON: {error.msg}") from None


def write_jsonl(path: Path, records: Iterable[Any]) -> None:
    write_lines(path, (json.dumps(record, ensure_ascii=False, allow_nan=False) for record in records))


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}: not JSON: {error}") from None


def write_json(path: Path, value: Any) -> None:
    replace_text(path, json.dumps(value, ensure_ascii=False, allow_nan=False, indent=1) + "\n")


def read_yaml(path: Path) -> Any:
    import yaml  # kept out of the check for finished steps

    try:
        with path.open("rb") as file:
            return yaml.safe_load(file)
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not YAML: {error}") from None


def replace_text(path: Path, text: str) -> None:
    """Write a file that readers see whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
