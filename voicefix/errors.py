"""The exceptions that reach users as one plain message."""

from collections.abc import Sequence

MOST_FAULTS_SHOWN = 50


class InputError(Exception):
    """Something that the user can mend. The message names the place and the cause."""


class NotApplicable(Exception):
    """The corpus cannot feed a step. The message says why, and the run goes on."""


def describe(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {error}"


def raise_faults(faults: Sequence[str], show_all: bool = False) -> None:
    """Report all faults at once, so that they can be mended in one go."""
    if len(faults) == 1:
        raise InputError(faults[0])
    if faults:
        count = len(faults) if show_all else MOST_FAULTS_SHOWN
        shown, rest = faults[:count], faults[count:]
        error = InputError("\n  ".join([f"{len(faults)} faults:", *shown, *(["..."] if rest else [])]))
        for fault in rest:
            error.add_note(f"  {fault}")  # a step's log has these
        raise error
