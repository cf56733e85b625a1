"""Talk to k2_worker.py, which may run in another environment, since k2's wheels lag torch."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from voicefix.errors import InputError
from voicefix.shipped import SCRIPTS

if TYPE_CHECKING:
    # Never run here, but named so that a change to it outdates the lattices.
    import voicefix.asr.lattices.k2_worker  # noqa: F401

ENVIRONMENT = Path(sys.prefix, "k2")  # inside our own, where --k2-python need not name it
WORKER = Path(__file__).with_name("k2_worker.py")


def find_k2(python: str | None) -> str:
    """An interpreter that imports k2: the given one, that of utils/install_k2.sh, or ours."""
    own = ENVIRONMENT / "bin/python"
    python = python or (str(own) if own.exists() else sys.executable)
    try:
        tried = subprocess.run([python, "-c", "import k2, numpy"], capture_output=True, text=True)
        if not tried.returncode:
            return python
        cause = tried.stderr.strip().rpartition("\n")[2]
    except OSError as error:
        cause = error.strerror or ""
    command = shlex.join([str(SCRIPTS / "utils/install_k2.sh"), str(ENVIRONMENT)])
    raise InputError(
        f"--search k2 needs k2, which {python} cannot import ({cause}).\n"
        f"  With Python 3.9 on the path, this installs it in an environment of its own: {command}\n"
        "  Then run again without --k2-python, or give it the Python of any environment that has k2."
    )


class K2Process:
    """It ends when its input closes, and so with this object or this process."""

    def __init__(self, python: str) -> None:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([python, WORKER], text=True, **pipes)

    def __call__(self, function: str, **arrays: Any) -> dict[str, Any]:
        import numpy as np  # the check for k2 needs none

        assert self._process.stdin and self._process.stdout
        with TemporaryDirectory() as folder:
            given, answer = f"{folder}/given.npz", f"{folder}/answer.npz"
            np.savez(given, **arrays)
            print(json.dumps([function, given, answer]), file=self._process.stdin, flush=True)
            if not self._process.stdout.readline():
                raise InputError(f"k2 stopped in {function}, with status {self._process.wait()}")
            with np.load(answer) as found:
                return dict(found)

    def __del__(self) -> None:
        self._process.communicate()
