"""Word times from CTC posteriors, by torchaudio's forced alignment."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torchaudio.functional import forced_align, merge_tokens

from voicefix.asr.boundaries import Words, align_phones, widen_spikes
from voicefix.asr.model import ModelInfo, Posteriors
from voicefix.asr.phones import PHONE_FRAME
from voicefix.asr.spelling import Speller
from voicefix.corpus.turn import Word

# More unexplained speech than this, and than twice the transcript, means that the two do not belong together.
MOST_STRAY_TOKENS = 20


class AlignmentFailure(Exception):
    """The words cannot be those of this sound. The message says why."""


class Aligner:
    def __init__(self, folder: Path) -> None:
        """`folder` is a model's, or that of its posteriors."""
        self._info = ModelInfo.read(folder)
        speller = Speller(folder)
        self._spell, self._separator = cache(speller), speller.separator

    def align(self, posteriors: Posteriors, text: str, duration: float) -> tuple[Words, Words | None]:
        """The timed words, and their phones if the model gives any."""
        if not text:
            return (), None
        spikes = self.spikes(posteriors.tokens, text.split())
        timed = None
        if posteriors.phones is not None:
            # Without the frames that padding added to a very short sound.
            timed = align_phones(spikes, posteriors.phones[: int(duration / PHONE_FRAME)])
        return timed or (widen_spikes(spikes, duration), None)

    def spikes(self, log_posteriors: NDArray[np.float32], words: Sequence[str]) -> list[Word]:
        """Each word from its first token's frames to its last's."""
        tokens: list[int] = []
        extents = []  # of each word, in `tokens`
        for word in words:
            tokens += self._separator if tokens else []
            extents.append(slice(len(tokens), len(tokens) + len(self._spell(word))))
            tokens += self._spell(word)
        self._check_fit(log_posteriors, tokens)

        blank, shift = self._info.blank, self._info.frame_shift
        # The last column is the speller's wildcard.
        any_speech = np.log(np.maximum(-np.expm1(log_posteriors[:, [blank]]), 1e-9))
        emissions = torch.from_numpy(np.hstack([log_posteriors, any_speech])[None])
        path, scores = forced_align(emissions, torch.tensor([tokens], dtype=torch.int32), blank=blank)
        spans = merge_tokens(path[0], scores[0].exp(), blank=blank)
        timed = []
        for word, extent in zip(words, extents, strict=True):
            own = spans[extent]
            confidence = round(sum(span.score for span in own) / len(own), 3)
            timed.append(Word(word, own[0].start * shift, own[-1].end * shift, confidence))
        return timed

    def _check_fit(self, log_posteriors: NDArray[np.float32], tokens: Sequence[int]) -> None:
        needed = len(tokens) + int((np.diff(tokens) == 0).sum())  # a doubled token needs a blank between
        if needed > len(log_posteriors):
            raise AlignmentFailure(f"the text needs {needed} frames, and the audio has {len(log_posteriors)}")
        best = log_posteriors.argmax(axis=1)
        heard = int(((best != self._info.blank) & (np.diff(best, prepend=-1) != 0)).sum())
        if not heard:
            raise AlignmentFailure("no speech is heard")
        if heard - len(tokens) > max(MOST_STRAY_TOKENS, 2 * len(tokens)):
            raise AlignmentFailure(f"the text has {len(tokens)} tokens, and the audio about {heard}")
