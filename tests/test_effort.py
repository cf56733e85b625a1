"""The simulator, on a buzz whose pitch, level and timing are known."""

import numpy as np
import pytest
from helpers import RATE, voice

from voicefix.corpus.turn import Word
from voicefix.prosody.measure import measure_words
from voicefix.prosody.names import COLUMNS
from voicefix.simulate.effort import Effort, retake
from voicefix.simulate.vocoder import Changes, Vocoder

WORDS = [Word("one", 0.1, 0.5), Word("two", 0.5, 0.9), Word("three", 0.9, 1.3)]


@pytest.fixture(scope="module")
def vocoder():
    return Vocoder(voice(140, 1.4))


def measure(samples, words, name):
    return measure_words(samples, words)[:, COLUMNS.index(name)]


@pytest.mark.parametrize(
    ("change", "amount", "feature", "expected"),
    [("semitones", 3, "pitch", 3), ("decibels", 6, "level_peak", 6), ("tilt", 2, "tilt", 3.8)],
)
def test_a_change_reaches_its_word_alone(vocoder, change, amount, feature, expected):
    plain, changed = Changes.none(len(vocoder.times)), Changes.none(len(vocoder.times))
    getattr(changed, change)[(vocoder.times >= 0.45) & (vocoder.times < 0.95)] = amount
    words = [Word("one", 0.1, 0.35), WORDS[1], Word("three", 1.05, 1.3)]
    before, after = (measure(vocoder.render(changes), words, feature) for changes in (plain, changed))
    assert after - before == pytest.approx([0, expected, 0], abs=0.5)


def test_a_stretch_and_a_pause_move_the_times(vocoder):
    changes = Changes.none(len(vocoder.times))
    changes.log_stretch[100:180], changes.pause[100] = np.log(1.5), 0.2
    assert changes.new_times([0.5, 0.9], after_pause=True) == pytest.approx([0.7, 1.3])
    assert changes.new_times([0.5], after_pause=False) == pytest.approx([0.5])
    assert len(vocoder.render(changes)) / RATE == pytest.approx(1.8, abs=0.01)


def test_plain_takes_vary_and_stress_lengthens_and_raises_its_word(vocoder):
    random = np.random.default_rng(0)
    lengths = [len(retake(vocoder, Effort((), None), random)[0]) / RATE for _ in range(20)]
    assert np.mean(lengths) == pytest.approx(1.4, abs=0.07) and np.std(lengths) > 0.04
    takes = [retake(vocoder, Effort(WORDS, None, stressed=[1]), random) for _ in range(20)]
    assert np.mean([end - start for _, ((start, end),) in takes]) > 0.5
    assert np.mean([measure(samples, [Word("two", *span)], "f0") for samples, (span,) in takes]) > 148
