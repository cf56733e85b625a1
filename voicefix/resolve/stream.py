"""`voicefix resolve`: a line of JSON out for each line in, as soon as it is known."""

import gzip
import json
import logging
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

from pydantic import ValidationError

from voicefix.corpus.turn_line import TurnLine, causes
from voicefix.errors import InputError
from voicefix.resolve.resolver import Resolver

log = logging.getLogger(__name__)

LONGEST_LINE = 1 << 20  # characters


def resolve_lines(resolver: Resolver, path: Path | None) -> int:
    """Answer a file, or else standard input, on standard output. Return the number of bad lines."""
    faults, folder = 0, path.parent if path else Path()
    for number, line in enumerate(_lines(path), 1):
        try:
            if line is None:
                raise InputError(f"the line has more than {LONGEST_LINE:,} characters")
            # Joined files have a byte order mark at the start of each.
            if record := line.removeprefix("\ufeff").strip().encode():
                answer = resolver.answer(TurnLine.model_validate_json(record), folder)
                sys.stdout.buffer.write(f"{json.dumps(vars(answer), ensure_ascii=False)}\n".encode())
                sys.stdout.buffer.flush()
            continue
        except UnicodeEncodeError:
            cause = "not UTF-8 text; save the file as UTF-8"
        except ValidationError as error:
            cause = "; ".join(causes(error))
        except InputError as error:
            cause = str(error)
        faults += 1
        log.error("%s:%d: %s", path or "standard input", number, cause)
    return faults


def _lines(path: Path | None) -> Iterator[str | None]:
    """None for a line that is too long, which is never held whole. Bad bytes spoil only their own line."""
    opener: Callable[..., TextIO] = gzip.open if path and path.suffix == ".gz" else open
    try:
        with opener(path or sys.stdin.fileno(), "rt", encoding="utf-8", errors="surrogateescape") as source:
            while line := source.readline(LONGEST_LINE + 1):
                too_long = len(line) > LONGEST_LINE and not line.endswith("\n")
                while too_long and line and not line.endswith("\n"):
                    line = source.readline(LONGEST_LINE)
                yield None if too_long else line
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path}: damaged gzip file: {error}") from None
