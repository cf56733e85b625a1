"""Run each system over a set of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicefix.phonetics.confusions import PhoneConfusions
from voicefix.repair.pairs import read_repair_pairs, within_limit
from voicefix.repair.repairer import read_chooser
from voicefix.repair.rule import closeness, rewrite_by_rule
from voicefix.training.candidates import read_candidate_texts
from voicefix.training.lists import Examples

TITLES = {
    "rule": "The paper's rule",
    "pointer": "Pointer network",
    "two_step": "Two-step attention",
    "text_only": "final without stress and effort",
    "final": "Ranked splices, learned gate",
}
RANKED = ("text_only", "final")
Rewrites = tuple[list[str], list[float]]  # with their scores


@dataclass(frozen=True)
class Folders:
    pairs: Path
    embeddings: Path
    pointers: Path
    examples: Path
    models: Path

    def has(self, system: str) -> bool:
        return system == "rule" or (self.models / system).exists() or any(self.pointers.glob(f"{system}.*"))


def run_system(folders: Folders, job: tuple[str, str]) -> Rewrites:
    """`job` names the system and the set."""
    system, name = job
    if system in RANKED:
        places, scores = read_chooser(folders.models / system)[0](Examples.read(folders.examples / name))
        candidates = read_candidate_texts(folders.examples / name)
        return [texts[place] for texts, place in zip(candidates, places, strict=True)], scores.tolist()

    pairs = read_repair_pairs(folders.pairs, name)
    confusions = PhoneConfusions.read(folders.pairs / "confusions.json")
    usable = np.flatnonzero([within_limit(pair.first, pair.second) for pair in pairs]).tolist()
    texts = [(pairs[place].first.best, pairs[place].second.best) for place in usable]
    found = _by_rule(texts, confusions) if system == "rule" else _by_network(folders, system, texts)
    found_scores = closeness([first for first, _ in texts], found, confusions).tolist()
    rewrites, all_scores = [pair.first.best for pair in pairs], [0.0] * len(pairs)
    for place, rewrite, score in zip(usable, found, found_scores, strict=True):
        rewrites[place], all_scores[place] = rewrite, score
    return rewrites, all_scores


def _by_rule(texts: Sequence[tuple[str, str]], confusions: PhoneConfusions) -> list[str]:
    rewrites = {pair: rewrite_by_rule(*pair, confusions) for pair in set(texts)}
    return [rewrites[pair] for pair in texts]


def _by_network(folders: Folders, system: str, texts: Sequence[tuple[str, str]]) -> list[str]:
    # Only these systems pay for importing torch.
    import torch

    from voicefix.repair.embeddings import NeighbourEmbedder
    from voicefix.repair.pointer_search import read_network, rewrite_all

    torch.set_num_threads(1)  # each job has one core
    return rewrite_all(
        read_network(folders.pointers, system), NeighbourEmbedder.read(folders.embeddings), texts
    )
