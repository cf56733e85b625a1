"""Apply the rankers, choose `final` on dev, and score every system."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.kaldi import write_text
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.turn import Turn, previous_turns
from voicefix.errors import InputError
from voicefix.files import write_json
from voicefix.progress import track
from voicefix.rescore.ranker import rank
from voicefix.rescore.systems import System, read_systems
from voicefix.scoring.bootstrap import compare_systems
from voicefix.scoring.wer import write_scores
from voicefix.training.lists import Examples

Choices = dict[str, NDArray[np.int64]]  # for each system, the place that it chooses in each list


def evaluate(data: Path, decode: Path, examples: Path, rankers: Path, output: Path, seed: int) -> None:
    systems = read_systems(rankers)
    trained = [system for system in systems if not system.skipped]
    tables = {split: Examples.read(examples / split) for split in ("dev", "test")}
    choices = {split: _choose(rankers, trained, table) for split, table in tables.items()}
    # On a tie the simpler system wins, the first pass above all.
    final = min(choices["dev"], key=lambda name: tables["dev"].errors_of(choices["dev"][name]))
    train_speakers = {turn.speaker for turn in read_turns(data / "train")}

    results = {}
    for split, table in track(tables.items(), "splits"):
        turns = read_decoded_turns(data, decode, split)
        if [len(turn.hypotheses) for turn in turns] != table.sizes.tolist():
            raise InputError(f"{examples} was not made from {decode}; start from --stage 7")
        chosen = choices[split] | {"final": choices[split][final], "oracle": table.choose(-table.errors)}
        _write_texts(output, split, turns, chosen)
        errors = {name: table.errors[table.starts + places] for name, places in chosen.items()}
        results[split] = _score(turns, errors, train_speakers, seed)

    titles = {"first_pass": "First pass"} | {system.name: system.title for system in trained}
    titles |= {"final": f"Chosen on dev: {final}", "oracle": "Oracle of the N-best"}
    skipped = {system.name: system.skipped for system in systems if system.skipped}
    write_json(
        output / "scores.json", {"systems": titles, "final": final, "skipped": skipped, "splits": results}
    )


def _choose(rankers: Path, systems: Sequence[System], table: Examples) -> Choices:
    return {"first_pass": np.zeros_like(table.sizes)} | {s.name: rank(rankers, s, table) for s in systems}


def _write_texts(output: Path, split: str, turns: Sequence[Turn], choices: Choices) -> None:
    references = {turn.id: turn.reference for turn in turns if turn.reference is not None}
    for system, places in choices.items():
        texts = {turn.id: turn.hypotheses[place].text for turn, place in zip(turns, places, strict=True)}
        write_text(output / system / split / "text", texts)
        write_scores(output / system / split, references, texts)


def _score(
    turns: Sequence[Turn], errors: Mapping[str, NDArray[np.int64]], train_speakers: set[str | None], seed: int
) -> dict[str, Any]:
    follows = np.array([previous is not None for previous in previous_turns(turns)], bool)
    unseen = np.array(
        [turn.speaker is not None and turn.speaker not in train_speakers for turn in turns], bool
    )
    transcribed = np.array([turn.reference is not None for turn in turns], bool)
    words = np.array([len((turn.reference or "").split()) for turn in turns], int)
    unit, groups = _resampling_groups(turns)
    slices = {
        "all": transcribed,
        "with_previous": follows,
        "without_previous": ~follows,
        "unseen_speakers": unseen,
    }
    scores = {}
    for name, members in slices.items():
        members = members & transcribed
        own_errors = {system: values[members] for system, values in errors.items()}
        total = int(words[members].sum())
        compared = compare_systems(own_errors, "first_pass", total, groups[members].tolist(), seed)
        systems = {system: asdict(score) for system, score in compared.items()}
        scores[name] = {"turns": int(members.sum()), "words": total, "systems": systems}
    return {"resampled": unit, "turns_without_reference": int((~transcribed).sum()), "slices": scores}


def _resampling_groups(turns: Sequence[Turn]) -> tuple[str, NDArray[np.str_]]:
    """Dialogs, if any. Lone turns go by speaker, since one speaker's errors are not independent."""
    dialogs = [turn.dialog for turn in turns]
    speakers = [turn.speaker or turn.dialog for turn in turns]
    if len(set(dialogs)) < len(turns):
        return "dialogs", np.array(dialogs, str)
    return (
        ("speakers", np.array(speakers, str))
        if 1 < len(set(speakers)) < len(turns)
        else ("turns", np.array(dialogs, str))
    )
