"""Bags of words, which show how much of a test can be passed without reading one turn against the other."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from voicefix.steer.balance import balanced_loss, balanced_size, labels_of
from voicefix.steer.pairs import Pair

INVERSE_PENALTIES = (1.0, 10.0)


def train_bag(sets: Mapping[str, Sequence[Pair]], turns: Sequence[str]) -> dict[str, np.ndarray]:
    """Logistic regression on the words and word pairs of `turns`. Gives probabilities for all but train."""
    counter = CountVectorizer(analyzer=partial(_features, turns), binary=True)
    train = counter.fit_transform(sets["train"])
    counts = {name: counter.transform(pairs) for name, pairs in sets.items() if name != "train"}
    tuned = balanced_size(sets.get("dev", [])) > 0
    models = [
        LogisticRegression(C=value, class_weight="balanced", solver="liblinear", random_state=0).fit(
            train, labels_of(sets["train"])
        )
        for value in INVERSE_PENALTIES[: None if tuned else 1]
    ]
    if tuned:
        models.sort(
            key=lambda own: balanced_loss(own.decision_function(counts["dev"]), labels_of(sets["dev"]))
        )
    return {name: models[0].predict_proba(own)[:, 1].astype(np.float32) for name, own in counts.items()}


def _features(turns: Sequence[str], pair: Pair) -> list[str]:
    features = []
    for turn in turns:
        words = getattr(pair, turn).split()
        features += [f"{turn} {gram}" for gram in (*words, *map(" ".join, pairwise(["^", *words, "$"])))]
    return features
