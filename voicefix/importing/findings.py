"""What reading a corpus turns up. Reading goes on after a fault, so that all are listed at once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from voicefix.corpus.turn_line import causes
from voicefix.errors import InputError

LONGEST_LINE = 1 << 24  # bytes


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)  # these stop the run
    notes: list[str] = field(default_factory=list)  # these are shown, and kept with the results

    @contextmanager
    def at(self, place: str | Path | None = None) -> Iterator[None]:
        """Record the block's fault. Without a place, the message has to name one."""
        prefix = f"{place}: " if place else ""
        try:
            yield
        except ValidationError as error:
            self.faults += [prefix + cause for cause in causes(error)]
        except InputError as error:
            self.faults.append(f"{prefix}{error}")
        except OSError as error:
            self.faults.append(f"{prefix}{error.filename}: {error.strerror}")

    def faults_in_order(self) -> list[str]:
        """Each once, by file and line, whichever check found it."""

        def place(fault: str) -> tuple[str, int]:
            match = re.match(r"(.*?):([0-9]+): ", fault)
            return (match[1], int(match[2])) if match else (fault, 0)

        return sorted(dict.fromkeys(self.faults), key=place)

    def count(self, what: str, cases: Sequence[str]) -> None:
        """One note for any number of cases."""
        if cases:
            self.notes.append(f"{what}: {len(cases):,}, such as {cases[0]}")
