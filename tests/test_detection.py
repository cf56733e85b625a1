"""The detector's parts: its figures, its choice of pairs, its features and its stored form."""

import itertools
import json
import shutil

import numpy as np
import pytest
from helpers import voice
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from voicefix.corpus.turn import Hypothesis, Turn, Word
from voicefix.errors import InputError
from voicefix.hyperarticulation.detector import PRETRAINED, Detector
from voicefix.hyperarticulation.features import PAIR_FEATURES, Take, compare_takes
from voicefix.hyperarticulation.labels import is_selected, weak_label
from voicefix.prosody.measure import measure_words
from voicefix.scoring.detection import detection_figures
from voicefix.training.logistic import fit_logistic


def turn(*texts, start=0.0, reference=None):
    return Turn(
        "t", "d", start=start, end=start + 1, nbest=tuple(map(Hypothesis, texts)), reference=reference
    )


def take(gain, texts=("call", "tom")):
    words = [Word(text, 0.1 + 0.4 * place, 0.5 + 0.4 * place) for place, text in enumerate(texts)]
    return Take(words, measure_words(voice(lambda time: 120 + 30 * time, 1.0, gain), words))


def test_table_3_on_known_counts():
    labels = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], bool)
    figures = detection_figures(labels, np.array([0.75] * 3 + [0.25] + [0.75] * 2 + [0.25] * 4))
    assert [*figures.values()] == pytest.approx([70, 60, 75, 80, 400 / 6, 1700 / 24, 10])


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0.0, 0.2, 0.5, 0.9, 1.0])), min_size=1))
def test_auc_counts_ordered_pairs(rows):
    pairs = itertools.product([p for label, p in rows if label], [p for label, p in rows if not label])
    wins = [100 * (a > b) + 50 * (a == b) for a, b in pairs]
    auc = detection_figures(*map(np.array, zip(*rows, strict=True)))["auc"]
    assert auc == (pytest.approx(np.mean(wins)) if wins else None)


def test_logistic_regression_finds_the_weights():
    random = np.random.default_rng(0)
    features = random.normal([5, 0], [2, 0.5], (20000, 2))
    labels = random.random(len(features)) < expit(features @ [0.5, -2] - 2)
    assert fit_logistic(features, labels.astype(float), 1.0) == pytest.approx([0.5, -2, -2], abs=0.1)


@pytest.mark.parametrize(
    ("first", "second", "selected"),
    [
        (turn("call my zillah"), turn("call mazilla"), True),
        (turn("all ten", "phone the bank"), turn("phone the bank"), True),
        (turn("all ten"), turn("phone the bank"), False),
        (turn("call tom"), turn("call tom", start=125), False),
        (turn(""), turn(""), False),
    ],
)
def test_the_papers_selection(first, second, selected):
    assert is_selected(first, second) == selected


@pytest.mark.parametrize(
    ("heard", "said_next", "label"),
    [("ball ten", "call tom", 1), ("call tom", "call tom", 0), ("ball ten", "what time is it", None)],
)
def test_a_weak_label_marks_a_repeat_after_an_error(heard, said_next, label):
    assert weak_label(turn(heard, reference="call tom"), turn("anything", reference=said_next)) == label


def test_gain_changes_no_feature():
    plain, louder = (compare_takes(take(0.02), take(gain)) for gain in (0.02, 0.16))
    continuous = [not any(part in name for part in ("_pos_", "_neg_")) for name in PAIR_FEATURES]
    assert louder.features[continuous] == pytest.approx(plain.features[continuous], abs=1e-3, nan_ok=True)


def test_takes_without_common_words_have_no_features():
    assert np.isnan(compare_takes(take(0.1), take(0.1, ("yes", "why"))).features).all()


def test_a_stored_detector_opens_and_a_bad_one_is_named(tmp_path):
    shipped, features = Detector.read(PRETRAINED), compare_takes(take(0.1), take(0.2)).features[None]
    shipped.write(tmp_path / "copy")
    logits = (d.logits(features, np.empty((1, 0))) for d in (shipped, Detector.read(tmp_path / "copy")))
    assert next(logits) == next(logits)
    for name, content, cause in (
        ("detector.json", json.dumps({"format": 99}), "upgrade voicefix"),
        ("trees.txt", "not trees", "damaged"),
        ("weights.safetensors", "", "damaged"),
    ):
        folder = shutil.copytree(tmp_path / "copy", tmp_path / name)
        (folder / name).write_text(content)
        with pytest.raises(InputError, match=cause):
            Detector.read(folder)
