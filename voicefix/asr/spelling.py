"""Words in a recogniser's tokens."""

import unicodedata
from pathlib import Path

from transformers import AutoTokenizer

from voicefix.asr.model import PROCESSOR_FOLDER, ModelInfo


class Speller:
    def __init__(self, folder: Path) -> None:
        """`folder` is a model's, or that of its posteriors."""
        self._pieces = pieces = ModelInfo.read(folder).pieces
        self._tokenizer = AutoTokenizer.from_pretrained(folder / PROCESSOR_FOLDER)
        self._letters = set("".join(pieces))
        self._upper_case = not any(map(str.islower, self._letters))
        self.wildcard = len(pieces)  # an added token, for what the others cannot write
        # A model of letters writes a token between words; one of subwords marks the word's first token.
        spells = all(len(piece) <= 1 for piece in pieces)
        self.separator = [pieces.index(" ")] if spells and " " in pieces else []

    def __call__(self, word: str) -> list[int]:
        word = word.upper() if self._upper_case else word
        # An accent that the model lacks is dropped; a letter that it lacks becomes the wildcard.
        word = "".join(c if c in self._letters else unicodedata.normalize("NFKD", c)[0] for c in word)
        tokens = self._tokenizer(word, add_special_tokens=False)["input_ids"]
        known = [t if t < self.wildcard and self._pieces[t] else self.wildcard for t in tokens]
        return known or [self.wildcard]
