"""How well any text fits one turn: its list, its prompt, and the language of train."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from voicefix.guess.expectation import Expectation
from voicefix.guess.knowledge import Knowledge, phrase_edits
from voicefix.phonetics.confusions import sound_of

Table = NDArray[np.float32]

EVIDENCE = (
    *("is_best", "listed", "list_score", "learned_edits", "unlearned_edits", "lm", "words", "empty"),
    *("unknown_words", "transcript_count", "word_odds", "word_agreement", "least_likely_word"),
    *("transcript_odds", "length_gap"),
    *(f"{summary}_{unit}_edits" for unit in ("word", "letter", "phone") for summary in ("mean", "fewest")),
    "weighted_distance",
)
FLOOR = 0.02  # keeps the logarithms of estimated probabilities finite


def weigh(
    texts: Sequence[str], posteriors: Mapping[str, float], expected: Expectation, knowledge: Knowledge
) -> Table:
    """(texts, EVIDENCE)"""
    listed, weights = list(posteriors), np.array([*posteriors.values()])
    best_words = listed[0].split()
    rows = []
    for text in texts:
        words = text.split()
        edits = [knowledge.edits.get(heard, {}).get(said) for heard, said in phrase_edits(best_words, words)]
        chances = [expected.words.get(word, 0.0) for word in dict.fromkeys(words)]
        rows.append(
            (
                text == listed[0],
                text in posteriors,
                math.log(posteriors.get(text, weights[0]) / weights[0]),
                sum(filter(None, edits)),
                edits.count(None),
                knowledge.lm.log_probability(text),
                len(words),
                not words,
                sum(word not in knowledge.word_counts for word in words),
                math.log(knowledge.transcript_counts.get(text, 1)),
                sum(math.log((chance + FLOOR) / (1 - chance + FLOOR)) for chance in chances),
                2 * sum(chances) - len(chances),
                min(chances, default=1.0),
                math.log(expected.transcripts.get(text, 0.0) + FLOOR),
                abs(len(words) - expected.length),
            )
        )
    columns = []
    for unit in (str.split, str, sound_of):
        distances = cdist([*map(unit, texts)], [*map(unit, listed)], scorer=Levenshtein.distance)
        columns += [(distances * weights).sum(axis=1), distances.min(axis=1)]
    sounds = [*map(sound_of, texts)]
    columns.append(knowledge.confusions.distances(sounds, [sound_of(listed[0])] * len(texts)))
    return np.column_stack([np.array(rows).reshape(len(texts), -1), *columns]).astype(np.float32)
