import itertools

import numpy as np
import pytest
from helpers import RATE, voice
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.turn import Word
from voicefix.prosody.features import functionals, word_deltas
from voicefix.prosody.frames import without_slips
from voicefix.prosody.measure import measure_words
from voicefix.prosody.names import COLUMNS, FUNCTIONALS
from voicefix.prosody.pairing import pair_words

MIDDLE = Word("word", 0.2, 0.8)
texts = st.lists(st.sampled_from(["call", "fall", "my", "zillah", "mazilla"]), max_size=6).map(" ".join)


def measure(samples, word=MIDDLE, tracker="praat"):
    (row,) = measure_words(samples, [word], None, tracker)
    return dict(zip(COLUMNS, row, strict=True))


def timed(text):
    return [Word(word, 0.4 * index, 0.4 * index + 0.3) for index, word in enumerate(text.split())]


@pytest.mark.parametrize("tracker", ["praat", "world"])
@pytest.mark.parametrize("f0", [70, 120, 220, 440])
def test_known_pitch(f0, tracker):
    assert measure(voice(f0, 1), tracker=tracker)["f0"] == pytest.approx(f0, rel=0.01)


def test_known_pitch_acceleration():
    assert measure(voice(lambda t: 150 + 100 * (t - 0.5) ** 2, 1))["pitch_acceleration"] == pytest.approx(
        200, rel=0.05
    )


def test_known_gain_pitch_and_stretch_reach_the_functionals():
    first = [Word("a", 0.1, 0.5), Word("b", 0.7, 1.1)]
    second = [Word("a", 0.1, 0.5), Word("b", 0.9, 1.42)]
    before = measure_words(voice(120, 1.2), first)[:, :17]
    louder = measure_words(voice(120, 1.2, gain=0.2), first)[:, :17]
    assert (louder - before)[:, 1] == pytest.approx(6.02, abs=0.01)
    assert (louder - before)[:, 3:16] == pytest.approx(np.log(4), abs=0.01)

    after = measure_words(np.concatenate([voice(110, 0.7), voice(150, 0.8)]), second)[:, :17]
    found = dict(
        zip(FUNCTIONALS, functionals(word_deltas(before, after, pair_words(first, second))), strict=True)
    )
    assert len(found) == 187
    assert [found[f"f0_{name}"] for name in ("pos_max", "neg_min", "all_mean")] == pytest.approx(
        [30, -10, 10], abs=0.5
    )
    assert (found["duration_pos_max"], found["duration_pos_ratio"]) == pytest.approx((0.12, 0.5))
    assert np.isnan(found["duration_neg_mean"]) and found["duration_neg_ratio"] == 0


@pytest.mark.parametrize("tracker", ["praat", "world"])
def test_what_cannot_be_measured_is_missing_not_zero(tracker):
    silence = measure(np.zeros(RATE, np.float32), tracker=tracker)
    assert [name for name, value in silence.items() if not np.isnan(value)] == [
        "duration",
        "voiced_share",
        "log_duration",
    ]
    assert np.isnan(measure(voice(550, 1), tracker=tracker)["f0"])


def test_a_whisper_has_loudness_and_no_pitch():
    whisper = measure(np.random.default_rng(0).normal(0, 0.01, RATE).astype(np.float32))
    assert np.isnan(whisper["f0"]) and np.isfinite(whisper["loudness"])


def test_very_short_words_and_sounds():
    assert measure(voice(200, 1), Word("a", 0.5, 0.53))["f0"] == pytest.approx(200, rel=0.01)
    assert measure(voice(200, 0.03), Word("a", 0, 0.03))["duration"] == 0.03


def test_the_papers_example_pairs_word_by_word():
    pairs = pair_words(timed("connect me with my zillah"), timed("connect me with mazilla"))
    assert pairs == [(0, 0), (1, 1), (2, 2), (4, 3)]


def test_time_settles_which_of_two_equal_words_pairs():
    assert pair_words(timed("no call tom no"), timed("uh uh no")) == [(3, 2)]


@given(texts, texts)
def test_pairs_keep_their_order(first, second):
    pairs = pair_words(timed(first), timed(second))
    assert all(a < c and b < d for (a, b), (c, d) in itertools.pairwise(pairs))
    assert pair_words(timed(first), timed(first)) == [(i, i) for i in range(len(first.split()))]
    assert pairs or not set(first.split()) & set(second.split())


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=6))
def test_functionals_follow_table_2(values):
    found = functionals(np.tile(np.array(values, float)[:, None], 17))[:11]
    expected = []
    for group in ([v for v in values if v > 0], [v for v in values if v < 0]):
        expected += [min(group), max(group), np.mean(group)] if group else [np.nan] * 3
        expected.append(len(group) / len(values))
    assert found == pytest.approx([*expected, min(values), max(values), np.mean(values)], nan_ok=True)


def test_a_trackers_slip_is_dropped_and_a_real_rise_is_kept():
    rise = np.r_[np.full(40, 120.0), np.geomspace(120, 300, 20), np.nan]
    cleaned = without_slips(np.r_[rise, np.full(10, 110.0), np.full(8, 700.0)])
    assert cleaned == pytest.approx(np.r_[rise, np.full(10, 110.0), np.full(8, np.nan)], nan_ok=True)
