"""A user's own ARPA model. KenLM holds it, since it may be large and come from any toolkit."""

import shlex
import sys
from pathlib import Path

from voicefix.errors import InputError
from voicefix.files import read_lines
from voicefix.lm.estimate import UNKNOWN
from voicefix.lm.model import LN_10, LanguageModel
from voicefix.shipped import SCRIPTS


class GivenLanguageModel(LanguageModel):
    def __init__(self, arpa: Path) -> None:
        try:
            import kenlm
        except ModuleNotFoundError:
            command = shlex.join([str(SCRIPTS / "utils/install_kenlm.sh"), sys.executable])
            raise InputError(f"reading {arpa} needs KenLM; install it with: {command}") from None
        if arpa.suffix == ".gz":
            raise InputError(f"{arpa} is compressed; unpack it with gunzip")
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        # Many published models are in upper case.
        self._spellings = {word.lower(): word for word in _read_vocabulary(arpa)}
        self._vocabulary = set(self._spellings)
        try:
            self._model = kenlm.Model(str(arpa), config)
        except OSError as error:
            raise InputError(f"{arpa} is not an ARPA model: {str(error).rpartition(' threw ')[2]}") from None

    def word_log_probabilities(self, text: str) -> list[float]:
        respelled = " ".join(self._spellings.get(word, UNKNOWN) for word in text.split())
        return [LN_10 * score for score, _, _ in self._model.full_scores(respelled)]


def _read_vocabulary(arpa: Path) -> list[str]:
    words: list[str] = []
    lines = (line for _, line in read_lines(arpa))
    if "\\1-grams:" not in lines:
        raise InputError(f"{arpa} is not an ARPA model: it has no \\1-grams: section")
    for line in lines:
        if line.startswith("\\"):
            break
        words += line.split()[1:2]
    return words
