"""What a word lattice adds to its N-best list: more candidates, and posteriors."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from voicefix.rescore.sheet import Features, Sheet, against_first
from voicefix.rescore.sources import Source

PATHS = 20  # beyond the list's
RAREST = 1e-9  # the posterior of what the lattice lacks


class FromLattice(Source):
    system = "lattice"
    title = "+ the lattice's paths and word posteriors"
    needs = "lattice"

    def propose(self, sheet: Sheet) -> Iterable[str]:
        assert sheet.turn.lattice
        return [path.text for path in islice(sheet.turn.lattice.paths(), sheet.listed + PATHS)]

    def __call__(self, sheet: Sheet) -> Features:
        lattice = sheet.turn.lattice
        assert lattice
        posteriors = lattice.word_posteriors()
        expected = np.array([posteriors.get(word, 0.0) for word in sheet.vocabulary])
        elsewhere = sum(posteriors.values()) - expected.sum()
        # A word that a candidate has twice needs twice the posterior.
        logs = np.log(np.clip(expected / np.maximum(sheet.counts, 1), RAREST, 1))  # (candidates, vocabulary)
        scores = {
            "text": np.maximum(lattice.log_posteriors(sheet.texts), np.log(RAREST)),
            "words": (sheet.counts * logs).sum(axis=1),
            "worst_word": np.where(sheet.counts > 0, logs, 0).min(axis=1, initial=0),
            "missed_words": np.maximum(expected - sheet.counts, 0).sum(axis=1) + elsewhere,
        }
        return {**super().__call__(sheet), **scores, **against_first(scores)}
