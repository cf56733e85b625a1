"""Gather an experiment's figures, and what they were made with, as `results.json` holds them."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from voicefix.corpus.manifests import read_info
from voicefix.files import read_json, read_lines
from voicefix.recipe.sources import changed_sources, current_commit
from voicefix.recipe.stamp import Stamp
from voicefix.report.text import TASKS

FORMAT = 1


def gather_results(data: Path, exp: Path, command: str, left_out: Mapping[str, str]) -> dict[str, Any]:
    """`left_out` has the reason for each task that did not run."""
    info = read_info(data)
    folders = {"prepare": data} | {
        p.name: p for p in sorted(exp.iterdir()) if p.is_dir() and p.name[0] != "."
    }
    # What an earlier run left of a task that is now left out may be out of date.
    owners = {name: "resolve" if name == "model" else name.partition("_")[0] for name in folders}
    folders = {name: folder for name, folder in folders.items() if owners[name] not in left_out}
    stamps = {name: stamp for name, folder in folders.items() if (stamp := Stamp.read(folder))}
    versions = defaultdict(set)
    for stamp in stamps.values():
        for package, version in stamp.packages.items():
            versions[package].add(version)
    return {
        "format": FORMAT,
        "corpus": data.name,
        "kind": info.kind,
        "credit": info.credit,
        "corpus_notes": info.notes,
        "first_pass": " ".join(line for _, line in read_lines(exp / "decode" / "first_pass")),
        **{task: None if task in left_out else _scores(exp / task) for task in TASKS},
        "unaligned_turns": {
            path.parent.name: len([*read_lines(path)]) for path in sorted(exp.glob("align/*/failed"))
        },
        "skipped_steps": {name: stamp.skipped for name, stamp in stamps.items() if stamp.skipped}
        | dict(left_out),
        "steps_with_older_source": [name for name, stamp in stamps.items() if changed_sources(stamp.sources)],
        "command": command,
        "commit": current_commit(),
        "packages": {
            package: " and ".join(sorted(versions[package])) for package in sorted(versions, key=str.lower)
        },
    }


def _scores(folder: Path) -> Any:
    """None for a task that the corpus cannot feed."""
    stamp = Stamp.read(folder)
    return None if stamp and stamp.skipped else read_json(folder / "scores.json")
