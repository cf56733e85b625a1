"""A command line that logs, and that fails with a message rather than a traceback."""

import argparse
import logging
import math
import os
import shlex
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from voicefix import progress
from voicefix.errors import InputError, describe

log = logging.getLogger("voicefix")


class _HelpFormatter(argparse.RawDescriptionHelpFormatter):
    def _get_help_string(self, action: argparse.Action) -> str:
        has_default = action.default not in (None, [], argparse.SUPPRESS)
        return (action.help or "") + (" [%(default)s]" if has_default else "")


def make_parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        description=description, formatter_class=_HelpFormatter, allow_abbrev=False
    )


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a positive whole number, not {text!r}")
    return int(text)


def finite_float(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(float(text)):
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a number, not {text!r}")


@contextmanager
def plain_errors(name: str | None = None) -> Iterator[None]:
    """Turn the errors that a user can mend into one message and a failing exit status."""
    name = name or Path(sys.argv[0]).name
    try:
        yield
    except InputError as error:
        sys.exit(f"{name}: error: {error}")
    except OSError as error:
        sys.exit(f"{name}: error: {describe(error)}")
    except KeyboardInterrupt:
        print(f"{name}: interrupted; earlier results are whole", file=sys.stderr)
        sys.exit(130)


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    """Send all output to a log, that of workers and C libraries too. Only our own messages also show."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file, os.fdopen(os.dup(2), "w") as terminal:
        print("#", shlex.join(sys.argv), file=file, flush=True)
        stdout = os.dup(1)
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
        progress.terminal = terminal
        show_messages()
        file_handler = logging.StreamHandler(sys.stderr)
        file_handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log.addHandler(file_handler)
        try:
            yield
        except Exception as error:
            with suppress(OSError):  # the disk may be full
                traceback.print_exc()
            raise InputError(f"{describe(error)} (log: {path})") from None
        finally:
            with suppress(OSError):
                sys.stdout.flush()
            os.dup2(stdout, 1)
            os.dup2(terminal.fileno(), 2)
            os.close(stdout)
            progress.terminal = sys.stderr
            log.handlers.clear()


def show_messages() -> None:
    handler = logging.StreamHandler(progress.terminal)
    handler.setLevel(logging.INFO)
    handler.setFormatter(logging.Formatter("  %(message)s"))
    log.handlers = [handler]
    log.setLevel(logging.DEBUG)
    log.propagate = False
