"""Put the tasks' parts together: as an experiment's page, as a task's page, and for the terminal."""

import os
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from voicefix.report import hyperarticulation, repair, rescore, resolve, steer
from voicefix.report.markup import Results, bullets, plain, shell_block

# By their keys in results.json.
TASKS = {
    "hyperarticulation": hyperarticulation,
    "repair": repair,
    "steer": steer,
    "rescore": rescore,
    "resolve": resolve,
}


def terminal_summary(results: Results) -> str:
    parts = (block for name, task in TASKS.items() if results[name] for block in task.summary(results))
    return _join([f"\n{results['corpus']} ({results['kind']} data)", *parts, "\n".join(_notes(results))])


def experiment_page(results: Results) -> str:
    blocks = [f"# {plain(results['corpus'])}", _credit(results)]
    for name, task in TASKS.items():
        if results[name]:
            blocks += [f"## {task.TITLE}", task.METHOD, *task.blocks(results)]
    return _join([*blocks, "## This run", *provenance(results)])


def task_page(name: str, experiments: Mapping[Path, Results]) -> str:
    task = TASKS[name]
    folders = shlex.join(map(os.path.relpath, experiments))
    runs = Counter(results["corpus"] for results in experiments.values())
    blocks = [f"# {task.TITLE} results", task.METHOD, "After the runs below, this command writes this page:"]
    blocks.append(shell_block(f". ./path.sh && collect_results.py {name} {folders} >egs/{name}/RESULTS.md"))
    for results in experiments.values():
        title = results["corpus"] + (f": {results['first_pass']}" if runs[results["corpus"]] > 1 else "")
        blocks += [f"## {plain(title)}", _credit(results), *task.blocks(results)]
        blocks += provenance(_without_other_tasks(results, name))
    return _join(blocks)


def _without_other_tasks(results: Results, name: str) -> Results:
    """Repair and rescoring read stage 4's output, and the resolver every task's. No other bears on a task."""
    read = {"repair": ["hyperarticulation"], "rescore": ["hyperarticulation"], "resolve": [*TASKS]}
    others = TASKS.keys() - {name, *read.get(name, [])}
    older = [step for step in results["steps_with_older_source"] if step.partition("_")[0] not in others]
    skipped = {step: reason for step, reason in results["skipped_steps"].items() if step not in others}
    return results | {"steps_with_older_source": older, "skipped_steps": skipped}


def _credit(results: Results) -> str:
    return f"**{results['kind'].capitalize()} data.** {results['credit']}".strip()


def provenance(results: Results) -> Iterator[str]:
    packages = ", ".join(f"{name} {version}" for name, version in results["packages"].items())
    yield bullets([*map(plain, results.get("corpus_notes", [])), *_notes(results)])
    yield shell_block(results["command"])
    yield f"Commit {results['commit']}. Packages: {packages}."


def _notes(results: Results) -> Iterator[str]:
    for name, task in TASKS.items():
        if reason := results["skipped_steps"].get(name):
            yield f"{task.TITLE} is skipped: {reason}."
    if unaligned := sum(results["unaligned_turns"].values()):
        yield f"Turns that could not be aligned, and stay in every score: {unaligned:,}."
    if older := results["steps_with_older_source"]:
        yield f"Made by source that has changed since: {', '.join(older)}. Run without --stage to rebuild."


def _join(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
