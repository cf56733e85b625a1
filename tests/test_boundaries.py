import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicefix.asr.boundaries import align_phones, widen_spikes
from voicefix.asr.phones import PHONE_FRAME, SILENCE, STATE_COUNT, STATES
from voicefix.corpus.turn import Word
from voicefix.phonetics.lexicon import pronunciations

# A word, the frames of silence before it, and the frames of each of its half phones.
SPOKEN = st.tuples(
    st.sampled_from(["call", "tom", "bees", "if"]), st.sampled_from([0, 8, 30]), st.integers(2, 5)
)
SENTENCES = st.lists(SPOKEN, min_size=1, max_size=6)


def say(sentence):
    """Sharp phone posteriors, the true words, and CTC's spikes: a little inside each word."""
    states, words = [], []
    for text, pause, frames in sentence:
        states += [SILENCE] * pause
        start = len(states)
        for phone in pronunciations(text)[0]:
            states += np.repeat(STATES[phone], frames).tolist()
        words.append(Word(text, start * PHONE_FRAME, len(states) * PHONE_FRAME))
    posteriors = np.where(np.eye(STATE_COUNT, dtype=bool)[[*states, SILENCE]], 0, -10).astype(np.float32)
    return posteriors, words, [Word(word.text, word.start + 0.03, word.end - 0.03) for word in words]


def times(words):
    return [time for word in words for time in (word.start, word.end)]


@given(SENTENCES)
def test_sharp_phones_give_the_true_boundaries(sentence):
    posteriors, true, spikes = say(sentence)
    words, phones = align_phones(spikes, posteriors)
    assert times(words) == pytest.approx(times(true))
    assert [phone.text for phone in phones] == [p for word in true for p in pronunciations(word.text)[0]]


@given(SENTENCES, st.integers(0, 1000))
def test_any_posteriors_give_words_in_order_and_inside_the_sound(sentence, seed):
    posteriors, true, spikes = say(sentence)
    duration = len(posteriors) * PHONE_FRAME
    noise = np.random.default_rng(seed).normal(-5, 2, posteriors.shape).astype(np.float32)
    for words in (align_phones(spikes, noise)[0], widen_spikes(spikes, duration)):
        assert [word.text for word in words] == [word.text for word in true]
        assert times(words) == sorted(times(words))
        assert words[0].start >= 0 and words[-1].end <= duration + 1e-9
        assert all(word.end > word.start for word in words)


def test_too_few_frames_for_the_phones():
    posteriors, _, spikes = say([("call", 0, 2)])
    assert align_phones(spikes, posteriors[:5]) is None
