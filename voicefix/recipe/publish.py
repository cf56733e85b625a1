"""Replace a folder in one move, so that a kill or a full disk leaves the earlier version whole."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from voicefix.errors import InputError
from voicefix.recipe.stamp import STAMP_FILE, Stamp


def _beside(folder: Path, suffix: str) -> Path:
    return folder.with_name(f".{folder.name}.{suffix}")


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Hold an output folder against other writers, and finish what a killed one left."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _beside(folder, "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is writing {folder}") from None
        _settle(folder)
        if folder.exists() and not (folder / STAMP_FILE).exists() and any(folder.iterdir()):
            raise InputError(f"{folder} holds files that voicefix did not write; move it, or write elsewhere")
        yield


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` if the block succeeds."""
    partial = _beside(folder, "partial")
    partial.mkdir()
    try:
        yield partial
        if folder.exists():
            folder.rename(_beside(folder, "old"))
        partial.rename(folder)
    finally:
        _settle(folder)


@contextmanager
def resumable(folder: Path, digest: str) -> Iterator[Path]:
    """Yield a path for checkpoints, kept if the block fails. Those of any other `digest` are dropped."""
    kept = _beside(folder, "resume")
    for other in kept.glob("*"):
        if other.name != digest:
            shutil.rmtree(other)
    yield kept / digest
    shutil.rmtree(kept, ignore_errors=True)


def _settle(folder: Path) -> None:
    old = _beside(folder, "old")
    if old.exists() and not folder.exists():
        old.rename(folder)
    elif old.exists():
        _keep_users_files(old, folder)
        # From here on, a kill cannot make our files look like the user's.
        old.rename(_beside(folder, "trash"))
    for suffix in ("partial", "trash"):
        shutil.rmtree(_beside(folder, suffix), ignore_errors=True)


def _keep_users_files(old: Path, new: Path) -> None:
    stamp = Stamp.read(old)
    ours = {STAMP_FILE, *(stamp.outputs if stamp else [])}
    for path in list(old.rglob("*")):
        name = path.relative_to(old)
        if str(name) not in ours and (path.is_symlink() or not path.is_dir()):
            target = new / (f"{name}.kept" if (new / name).exists() else name)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.rename(target)
