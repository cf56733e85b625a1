"""The code that a script runs: our own files, and the versions of the packages that they import."""

import ast
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from voicefix.fingerprint import file_digest

ROOT = Path(__file__).resolve().parents[2]
# How a step is launched, logged and spread over jobs does not change what it writes.
PLUMBING = (
    "voicefix/recipe/",
    "voicefix/jobs/",
    "voicefix/parallel.py",
    "voicefix/progress.py",
    "voicefix/errors.py",
)


def trace_imports(script: Path) -> tuple[dict[str, str], set[str]]:
    """Return the digest of each of our files that `script` can reach, and the other packages imported."""
    script = script.resolve()
    seen, pending, packages = {script}, [script], set()
    while pending:
        for module in _imported_modules(pending.pop()):
            relative = module.replace(".", "/") + ".py"
            # Once installed, ROOT holds other packages too.
            path = (ROOT if module.startswith("voicefix.") else script.parent) / relative
            if not path.is_file():
                packages.add(module.partition(".")[0])
            elif path not in seen:
                seen.add(path)
                pending.append(path)
    # A module's weights lie beside it, in a file or folder of the same stem.
    beside = [other for path in seen for other in path.parent.glob(f"{path.stem}.*")]
    seen |= {file for other in beside for file in (other, *other.glob("*")) if file.is_file()}
    names = (str(path.relative_to(ROOT) if path.is_relative_to(ROOT) else path) for path in sorted(seen))
    return {name: file_digest(ROOT / name) for name in names if not name.startswith(PLUMBING)}, packages


def changed_sources(digests: dict[str, str]) -> list[str]:
    return [
        name
        for name, old in digests.items()
        if not (ROOT / name).is_file() or file_digest(ROOT / name) != old
    ]


def package_versions(packages: set[str]) -> dict[str, str]:
    from importlib import metadata  # kept out of the check for finished steps

    owners = metadata.packages_distributions()
    names = {name for package in packages - {"voicefix"} for name in owners.get(package, [])}
    return {name: metadata.version(name) for name in sorted(names)}


def current_commit() -> str:
    command = [
        "git",
        "--git-dir",
        f"{ROOT}/.git",
        "--work-tree",
        str(ROOT),
        "describe",
        "--always",
        "--dirty",
    ]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except OSError, subprocess.CalledProcessError:
        from importlib import metadata

        with suppress(metadata.PackageNotFoundError):
            return f"unknown (voicefix {metadata.version('voicefix')})"
        return "unknown"


def _imported_modules(path: Path) -> Iterator[str]:
    """Imports inside functions count too, since steps delay the slow ones."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
