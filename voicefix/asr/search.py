"""CTC prefix beam search over texts, with an optional word language model.

Paths that spell the same text are summed, whatever their tokens, so the lists hold distinct texts. The
vocabulary is open: the language model makes an unknown word costly, not impossible.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from voicefix.asr.defaults import BEAM
from voicefix.corpus.text import Normaliser, normalise
from voicefix.corpus.turn import Hypothesis, distinct
from voicefix.lm.model import LanguageModel

TOKENS_A_FRAME = 8
TOKEN_BEAM = 14.0  # nats below a frame's best token; wide, since CTC is peaky and the lists need variety
WORD_BONUS = 2.0  # offsets the language model's preference for fewer words

# (text so far, its last token or the blank): the probability of the paths that end so
Prefixes = dict[tuple[str, int], float]


def search(
    log_posteriors: NDArray[np.float32],
    pieces: Sequence[str],
    blank: int,
    nbest: int = 10,
    beam: int = BEAM,
    lm: LanguageModel | None = None,
    lm_weight: float = 0.0,
    normalise: Normaliser = normalise,
) -> tuple[Hypothesis, ...]:
    """The best texts for one turn. `log_posteriors` is (frames, tokens)."""

    @cache
    def bias(text: str) -> float:
        return lm_weight * (lm.prefix_log_probability(text) + WORD_BONUS * text.count(" ")) if lm else 0.0

    prefixes: Prefixes = {("", blank): 1.0}
    log_scale = 0.0  # probabilities are rescaled each frame, and this keeps count
    # Over silence, many unlikely paths add up to stray letters. If every frame says blank, that stands.
    width = 1 if (log_posteriors.argmax(axis=1) == blank).all() else TOKENS_A_FRAME
    for tokens in _likely_tokens(log_posteriors, width):
        prefixes = _prune(_extend(prefixes, tokens, pieces, blank), max(beam, 3 * nbest), bias)
        peak = max(prefixes.values())
        prefixes = {prefix: probability / peak for prefix, probability in prefixes.items()}
        log_scale += math.log(peak)

    totals: defaultdict[str, float] = defaultdict(float)
    for (text, _), probability in prefixes.items():
        totals[normalise(text)] += probability
    hypotheses = []
    for text, probability in totals.items():
        acoustic = round(math.log(probability) + log_scale, 4)
        language = round(lm.log_probability(text), 4) if lm else None
        prior = 0.0 if language is None else lm_weight * (language + WORD_BONUS * len(text.split()))
        hypotheses.append(Hypothesis(text, round(acoustic + prior, 4), acoustic, language))
    return distinct(hypotheses)[:nbest]


def _likely_tokens(log_posteriors: NDArray[np.float32], width: int) -> list[list[tuple[int, float]]]:
    tokens = np.argsort(-log_posteriors, axis=1, kind="stable")[:, :width]
    scores = np.take_along_axis(log_posteriors, tokens, axis=1).astype(np.float64)
    counts = (scores >= scores[:, :1] - TOKEN_BEAM).sum(axis=1)
    return [
        list(zip(frame_tokens[:count], probabilities[:count], strict=True))
        for frame_tokens, probabilities, count in zip(
            tokens.tolist(), np.exp(scores).tolist(), counts, strict=True
        )
    ]


def _extend(
    prefixes: Prefixes, tokens: list[tuple[int, float]], pieces: Sequence[str], blank: int
) -> Prefixes:
    extended: Prefixes = defaultdict(float)
    for (text, last), probability in prefixes.items():
        between_words = not text or text[-1] == " "
        for token, emission in tokens:
            if token == last or token == blank:  # noqa: SIM109 (faster than a tuple, in the inner loop)
                extended[text, token] += probability * emission
            else:
                piece = pieces[token].lstrip() if between_words else pieces[token]
                extended[text + piece, token] += probability * emission
    return extended


def _prune(prefixes: Prefixes, beam: int, bias: Callable[[str], float]) -> Prefixes:
    totals: defaultdict[str, float] = defaultdict(float)
    for (text, _), probability in prefixes.items():
        totals[text] += probability
    scores = {text: math.log(total) + bias(text) for text, total in totals.items() if total > 0}
    kept = set(nlargest(beam, scores, key=scores.__getitem__))
    return {
        prefix: probability for prefix, probability in prefixes.items() if prefix[0] in kept and probability
    }
