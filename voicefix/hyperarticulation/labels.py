"""Which pairs are repeats (section 3.1.1), and where their labels come from."""

from dataclasses import replace
from pathlib import Path

from voicefix.corpus.manifests import read_turns
from voicefix.corpus.pairs import read_pairs
from voicefix.corpus.turn import SPLITS, Hypothesis, Turn, seconds_between
from voicefix.phonetics.distance import length_gap, metaphone_distance, phonetic_distance

LONGEST_GAP = 120.0  # seconds
DISTANCE_LIMIT = 2


def is_selected(first: Turn, second: Turn) -> bool:
    """The paper's test for a repeat. It reads only what was recognised."""
    if not (first.best and second.best) or seconds_between(first, second) > LONGEST_GAP:
        return False
    return (
        any(hypothesis.text == second.best for hypothesis in first.hypotheses)
        or metaphone_distance(first.best, second.best) < DISTANCE_LIMIT
        or all(
            distance(first.best, second.best) < DISTANCE_LIMIT for distance in (length_gap, phonetic_distance)
        )
    )


def weak_label(first: Turn, second: Turn) -> int | None:
    """For a repeat, 1 if it follows a misrecognition and 0 if not. Other pairs have no label.

    Repeats are found in the references: among the hypotheses, those after a bad error would be missed.
    """
    said = [replace(turn, nbest=(Hypothesis(turn.reference or ""),)) for turn in (first, second)]
    return int(first.best != first.reference) if is_selected(*said) else None


def label_source(choice: str, data: Path) -> str:
    """Resolve `auto` to corpus, simulated or weak."""
    if choice != "auto":
        return choice
    if any(read_pairs(data / split) for split in SPLITS):
        return "corpus"
    # Simulated pairs would be timed by another aligner than a corpus that brings its own times.
    turns = (turn for split in SPLITS for turn in read_turns(data / split))
    return "simulated" if any(turn.audio and turn.words is None for turn in turns) else "weak"
