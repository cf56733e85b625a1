"""A probability for each text that a turn may have said: a log-linear model over the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicefix.corpus.turn import Turn
from voicefix.guess.evidence import EVIDENCE, Table, weigh
from voicefix.guess.expectation import Expectation
from voicefix.guess.knowledge import Knowledge
from voicefix.guess.lists import list_posteriors
from voicefix.guess.proposals import Proposer

Vector = NDArray[np.floating]
NATS_AN_ERROR = 4.0  # in the training target, which thus favours the texts nearest to the reference
PENALTY = 1.0


@dataclass(frozen=True)
class Guess:
    posteriors: dict[str, float]  # of the list
    expected: Expectation
    texts: list[str]  # the list, then the proposals
    evidence: Table


class Guesser:
    def __init__(self, knowledge: Knowledge, edited_texts: int) -> None:
        self._knowledge, self._propose = knowledge, Proposer(knowledge, edited_texts)

    def __call__(self, turn: Turn) -> Guess:
        posteriors = list_posteriors(turn, self._knowledge.scale)
        expected = self._knowledge.expectation(turn)
        texts = self._propose(posteriors, expected)
        return Guess(posteriors, expected, texts, weigh(texts, posteriors, expected, self._knowledge))

    def evidence(self, guess: Guess, texts: Sequence[str]) -> Table:
        """For any texts, of the turn that `guess` is about."""
        rows = dict(zip(guess.texts, guess.evidence, strict=True))
        if new := [text for text in texts if text not in rows]:
            rows |= zip(new, weigh(new, guess.posteriors, guess.expected, self._knowledge), strict=True)
        return np.array([rows[text] for text in texts])


def log_probabilities(evidence: Table, weights: Vector) -> Vector:
    scores = (evidence * weights).sum(axis=1)
    return scores - np.logaddexp.reduce(scores)


def fit_weights(evidence: Sequence[Table], errors: Sequence[Sequence[int]]) -> Vector:
    """From each training turn's evidence, and the word errors of its texts."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    sizes = np.array([len(table) for table in evidence])
    starts = np.cumsum(sizes) - sizes
    design = np.concatenate([table - table.mean(axis=0) for table in evidence]).astype(float)
    deviation = design.std(axis=0) + 1e-3
    design /= deviation

    def normalised(scores: Vector) -> Vector:
        return scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes)

    target = np.exp(normalised(-NATS_AN_ERROR * np.concatenate(errors)))

    def loss(weights: Vector) -> tuple[float, Vector]:
        predicted = normalised(design @ weights)
        value = PENALTY * weights @ weights / 2 - target @ predicted
        return float(value), PENALTY * weights + (np.exp(predicted) - target) @ design

    with threadpool_limits(1):  # the number of threads would change the last digits
        return minimize(loss, np.zeros(len(EVIDENCE)), jac=True, method="L-BFGS-B").x / deviation
