"""The detectors that stage 4 trains: each is one row of the results."""

from collections.abc import Sequence
from dataclasses import dataclass

from voicefix.hyperarticulation.features import CHANGES, SECOND_TAKE
from voicefix.prosody.names import FUNCTIONALS


@dataclass(frozen=True)
class System:
    name: str
    title: str
    features: Sequence[str]
    beyond_paper: bool = False  # tuned trees, reversed pairs as negatives, and the recogniser's hidden states
    needs_audio: bool = False


def _functionals(*prefixes: str) -> list[str]:
    return [name for name in FUNCTIONALS if name.startswith(prefixes)]


SYSTEMS = (
    System("second_take", "Baseline: the second take alone", SECOND_TAKE),
    System("prosody", "Prosody", _functionals("f0", "loudness", "pitch"), needs_audio=True),
    System("spectral", "Spectral", _functionals("fbank"), needs_audio=True),
    System("duration", "Duration", _functionals("duration"), needs_audio=True),
    System("paper", "All the paper's features", FUNCTIONALS),
    System("extended", "Beyond the paper", (*FUNCTIONALS, *CHANGES), beyond_paper=True),
)
PRETRAINED_TITLE = "Shipped: pairs simulated from AN4"
FINALISTS = ("paper", "extended", "pretrained")
