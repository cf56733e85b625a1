import math
from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from voicefix.asr.search import search
from voicefix.asr.text_score import TextScorer
from voicefix.errors import InputError
from voicefix.lm.estimate import write_arpa
from voicefix.lm.given import GivenLanguageModel
from voicefix.lm.model import LanguageModel

LETTERS = ["", " ", "a", "b"]
SUBWORDS = ["", " a", "b", " ab"]
sentences = st.lists(st.sampled_from("abcd"), max_size=5).map(" ".join)


@given(st.integers(0, 10**6), st.integers(0, 4), st.sampled_from([LETTERS, SUBWORDS]))
def test_scores_are_sums_over_all_paths(seed, frames, pieces):
    posteriors = np.random.default_rng(seed).dirichlet([3.0] * 4, frames)
    assume(frames == 0 or posteriors.argmax(axis=1).any())
    expected = Counter()
    for path in product(range(4), repeat=frames):
        text = " ".join("".join(pieces[token] for token, _ in groupby(path)).split())
        expected[text] += math.prod(posteriors[frame, token] for frame, token in enumerate(path))
    found = search(np.log(posteriors).astype(np.float32), pieces, blank=0, nbest=300)
    assert len(found) == len(expected)
    *scores, impossible = TextScorer(pieces, 0)(np.log(posteriors).astype(np.float32), [*expected, "c"])
    assert np.exp(scores) == pytest.approx([*expected.values()], rel=1e-3) and impossible < -100
    assert {entry.text: math.exp(entry.score) for entry in found} == pytest.approx(dict(expected), rel=1e-3)


def test_silence_gives_no_letters():
    (entry,) = search(np.log(np.array([[0.7, 0.1, 0.1, 0.1]] * 20, np.float32)), LETTERS, 0)
    assert (entry.text, entry.score) == ("", pytest.approx(20 * math.log(0.7), abs=1e-3))


def test_a_language_model_breaks_a_near_tie_and_its_score_stays_apart():
    log_posteriors = np.log(np.array([[0.01, 0.01, 0.5, 0.48]], np.float32))
    lm = LanguageModel.train(["b"] * 5, 2)
    plain, guided = search(log_posteriors, LETTERS, 0), search(log_posteriors, LETTERS, 0, lm=lm, lm_weight=1)
    assert (plain[0].text, plain[0].lm, guided[0].text) == ("a", None, "b")
    assert guided[0].acoustic == pytest.approx(math.log(0.48), abs=1e-3)
    assert guided[0].lm == pytest.approx(lm.log_probability("b"), abs=1e-3)


@given(st.lists(sentences, max_size=8), sentences, st.integers(2, 4))
def test_the_next_word_has_probability_one(text, history, order):
    lm = LanguageModel.train(text, order)
    vocabulary = {word for sentence in text for word in sentence.split()} | {"unknown"}
    words = sum(math.exp(lm.word_log_probabilities(f"{history} {word}")[-2]) for word in vocabulary)
    assert words + math.exp(lm.word_log_probabilities(history)[-1]) == pytest.approx(1, abs=1e-4)


@given(st.lists(sentences, max_size=8), sentences, st.integers(2, 4), st.sampled_from([str.lower, str.upper]))
def test_kenlm_scores_alike_in_either_case(tmp_path_factory, text, sentence, order, case):
    arpa = tmp_path_factory.mktemp("lm") / "lm.arpa"
    write_arpa(arpa, map(case, text), order)
    expected = GivenLanguageModel(arpa).word_log_probabilities(sentence)
    found = LanguageModel.train(text, order).word_log_probabilities(sentence)
    assert found == pytest.approx(expected, abs=1e-4)


def test_another_file_is_no_arpa_model(tmp_path):
    (tmp_path / "text").write_text("call tom\n")
    with pytest.raises(InputError, match="not an ARPA model"):
        GivenLanguageModel(tmp_path / "text")
