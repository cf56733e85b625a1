"""Apply the rankers to dev and test, write each system's texts, and score them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from voicefix.corpus.first_pass import LATTICES, read_decoded_turns, with_lattices
from voicefix.corpus.kaldi import write_text
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.turn import Turn, previous_turns
from voicefix.errors import InputError
from voicefix.files import write_json
from voicefix.progress import track
from voicefix.rescore import look_ahead
from voicefix.rescore.compare import SCORING, write_scoring
from voicefix.rescore.ranker import Ranker
from voicefix.rescore.rescorer import FINAL, chosen_systems
from voicefix.rescore.systems import System, Table, read_systems
from voicefix.scoring.comparison import compare, resampling_groups
from voicefix.scoring.wer import word_errors, write_scores

Texts = dict[str, list[str]]  # for each system, its text for each turn
ORACLES = {"oracle": "Oracle of the N-best", "oracle_candidates": "Oracle with the new candidates"}
LATTICE_ORACLE = "oracle_lattice"
LOOK_AHEAD = {"look_ahead": "`final`, then repair from the next turn"}


@dataclass(frozen=True)
class Folders:
    data: Path
    decode: Path
    examples: Path
    models: Path
    repairs: Path | None = None


def evaluate(folders: Folders, output: Path, seed: int, threads: int) -> None:
    systems = read_systems(folders.models)
    trained = [system for system in systems if not system.skipped]
    text_only, *_, final = chosen_systems(folders.models / FINAL)
    rivals = {below: above for above, below in pairwise(["first_pass", *(s.name for s in trained)])}
    rivals["look_ahead"] = FINAL
    repairs = folders.repairs if folders.repairs and (folders.repairs / "final").is_dir() else None
    has_lattices = any(folders.decode.glob(f"*/{LATTICES}"))
    train = read_turns(folders.data / "train")

    results = {}
    for split in track(("dev", "test"), "splits"):
        turns = with_lattices(read_decoded_turns(folders.data, folders.decode, split), folders.decode, split)
        texts = _choose(folders, split, turns, trained, threads)
        if has_lattices:
            texts[LATTICE_ORACLE] = [*map(_nearest_in_lattice, turns, texts["oracle"], strict=True)]
        if repairs:
            rewrites = look_ahead.read_rewrites(repairs, split, turns)
            if split == "dev":
                threshold = look_ahead.choose_threshold(turns, texts[FINAL], rewrites)
            texts["look_ahead"] = look_ahead.repaired(texts[FINAL], rewrites, threshold)
        write_texts(output, split, turns, texts)
        results[split] = score_texts(turns, texts, rivals, train, seed)

    choice = final if final == text_only else f"{final}; without audio, {text_only}"
    titles = {"first_pass": "First pass"} | {system.name: system.title for system in trained}
    oracles = ORACLES | ({LATTICE_ORACLE: "Oracle of the lattices"} if has_lattices else {})
    scores = {
        "systems": titles | {FINAL: f"Chosen on dev: {choice}"} | oracles,
        "looking_ahead": LOOK_AHEAD if repairs else {},
        "final": final,
        "skipped": {system.name: system.skipped for system in systems if system.skipped},
        "splits": results,
    }
    write_json(output / "scores.json", scores)


def _choose(
    folders: Folders, split: str, turns: Sequence[Turn], systems: Sequence[System], threads: int
) -> Texts:
    table = Table(folders.examples / split)
    candidates, lists = table.texts(), [[entry.text for entry in turn.hypotheses] for turn in turns]
    if len(candidates) != len(lists) or any(a[: len(b)] != b for a, b in zip(candidates, lists, strict=True)):
        raise InputError(f"{folders.examples} was not made from {folders.decode}; start from --stage 7")
    places = {"first_pass": np.zeros(len(turns), np.int64)}
    for system in systems:
        places[system.name] = Ranker.read(folders.models, system.name, system.margin)(
            table.of(system), threads
        )
    places[FINAL] = np.choose(table.roles, [places[name] for name in chosen_systems(folders.models / FINAL)])
    for name, own in (("oracle", table.first([*map(len, lists)], 0)), ("oracle_candidates", table.whole)):
        places[name] = own.choose(-own.errors) if turns else own.sizes
    return {
        name: [*map(list.__getitem__, candidates, own.tolist(), strict=True)] for name, own in places.items()
    }


def _nearest_in_lattice(turn: Turn, otherwise: str) -> str:
    return turn.lattice.nearest(turn.reference) if turn.lattice and turn.reference is not None else otherwise


def write_texts(output: Path, split: str, turns: Sequence[Turn], texts: Texts) -> None:
    ids = [turn.id for turn in turns]
    references = {turn.id: turn.reference for turn in turns if turn.reference is not None}
    groups = map(str, resampling_groups(turns)[1].tolist())
    write_scoring(output / SCORING / split, references, dict(zip(ids, groups, strict=True)))
    for system, own in texts.items():
        hypotheses = dict(zip(ids, own, strict=True))
        write_text(output / system / split / "text", hypotheses)
        write_scores(output / system / split, references, hypotheses)


def score_texts(
    turns: Sequence[Turn], texts: Texts, rivals: Mapping[str, str], train: Sequence[Turn], seed: int
) -> dict[str, Any]:
    references = [turn.reference or "" for turn in turns]
    errors = {
        name: np.array([*map(word_errors, references, own, strict=True)], np.int64)
        for name, own in texts.items()
    }
    words = np.array([len(text.split()) for text in references], int)
    transcribed = np.array([turn.reference is not None for turn in turns], bool)
    known_speakers, known_texts = {None, *(t.speaker for t in train)}, {t.reference for t in train}
    follows = [previous is not None for previous in previous_turns(turns)]
    slices = {
        "all": transcribed,
        "with_previous": follows,
        "without_previous": np.logical_not(follows),
        "unseen_speakers": [turn.speaker not in known_speakers for turn in turns],
        "unseen_references": [text not in known_texts for text in references],
    }
    unit, groups = resampling_groups(turns)
    scores = {}
    for name, members in slices.items():
        own = np.array(members, bool) & transcribed
        own_errors = {system: values[own] for system, values in errors.items()}
        scores[name] = compare(own_errors, rivals, int(words[own].sum()), groups[own], seed)
    return {"resampled": unit, "turns_without_reference": int((~transcribed).sum()), "slices": scores}
