"""`voicefix compare`, with the real recogniser and the shipped detector."""

import numpy as np
import pytest
import soundfile
import soxr
from helpers import RATE, ROOT, run

from voicefix.errors import InputError
from voicefix.hyperarticulation.compare import Comparer, have_words_in_common, respell
from voicefix.report.comparison import describe
from voicefix.simulate.vocoder import Changes, Vocoder
from voicefix.simulate.voice import Speaker, speak

SENTENCE = "turn on the kitchen lights"
STRETCH = 1.3


@pytest.fixture(scope="module")
def comparer():
    return Comparer()


@pytest.fixture(scope="module")
def takes(tmp_path_factory, comparer):
    """A folder of takes. In `stressed`, "kitchen" is longer, higher and louder than in `plain`."""
    folder = tmp_path_factory.mktemp("takes")

    def save(name, samples, rate=RATE):
        noise = np.random.default_rng(0).normal(0, 0.001, len(samples))
        soundfile.write(folder / name, soxr.resample(0.3 * samples + noise, RATE, rate), rate)

    speech = np.pad(speak(SENTENCE, Speaker("john", 1.0)), RATE // 4)
    vocoder = Vocoder(speech)
    changes = Changes.none(len(vocoder.times))
    save("plain.wav", vocoder.render(changes))
    save("8k.wav", vocoder.render(changes), 8000)
    word = comparer.compare(folder / "plain.wav", folder / "plain.wav").words[3].first
    inside = (word.start <= vocoder.times) & (vocoder.times < word.end)
    changes.log_stretch[inside], changes.semitones[inside] = np.log(STRETCH), 3
    changes.decibels[inside], changes.tilt[inside] = 5, 2
    save("stressed.wav", vocoder.render(changes))
    save("stressed $44k$.flac", vocoder.render(changes), 44100)
    slower = Changes.none(len(vocoder.times))
    slower.log_stretch[:] = np.log(1.4)
    save("slower.wav", vocoder.render(slower))
    save("other.wav", np.pad(speak("what is the weather today", Speaker("john", 1.0)), RATE // 4))
    soundfile.write(folder / "silence.wav", np.zeros(RATE), RATE)
    (folder / "empty.wav").touch()
    return folder


@pytest.mark.audio
@pytest.mark.parametrize(
    ("name", "text"), [("stressed.wav", None), ("stressed $44k$.flac", SENTENCE.title())]
)
def test_the_stressed_word_is_found_and_its_stretch_measured(comparer, takes, name, text):
    verdict = comparer.compare(takes / "plain.wav", takes / name, text)
    top = max(verdict.words, key=lambda word: word.stress)
    assert verdict.probability > 0.5 and top.second.text == "kitchen"
    assert np.exp(top.deltas["log_duration"]) == pytest.approx(STRETCH, abs=0.08)
    assert top.deltas["pitch"] == pytest.approx(3, abs=0.7)


@pytest.mark.audio
def test_slowing_down_alone_counts_as_effort(comparer, takes):
    assert comparer.compare(takes / "plain.wav", takes / "slower.wav").probability > 0.5


@pytest.mark.audio
@pytest.mark.parametrize("first", ["plain.wav", "8k.wav", "stressed.wav"])
def test_the_same_or_less_effort_raises_no_alarm(comparer, takes, first):
    assert comparer.compare(takes / first, takes / "plain.wav").probability < 0.3


@pytest.mark.audio
@pytest.mark.parametrize("name", ["other.wav", "silence.wav"])
def test_other_words_are_not_comparable(comparer, takes, name):
    text = describe(comparer.compare(takes / "plain.wav", takes / name))
    assert text.startswith("not comparable") and not any(map(str.isdigit, text))


@pytest.mark.audio
@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("empty.wav", None, "holds no sound"),
        ("silence.wav", SENTENCE, "no speech"),
        ("plain.wav", "?", "no words"),
    ],
)
def test_bad_input_is_named(comparer, takes, name, text, cause):
    with pytest.raises(InputError, match=cause):
        comparer.compare(takes / "plain.wav", takes / name, text)


@pytest.mark.audio
def test_the_command_prints_a_table_and_draws(takes):
    lines = run(
        [ROOT / "utils/voicefix", "compare", "plain.wav", "stressed $44k$.flac", "--plot"], takes
    ).stdout
    assert lines.startswith("Probability") and "\nkitchen " in lines
    assert (takes / "compare.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["nowhere.wav"], "there is no audio file nowhere.wav"),
        (["a.wav", "--plot", "a.wav"], "cannot draw to a.wav"),
        (["a.wav", "--model", "."], "is no detector"),
    ],
)
def test_the_command_names_a_bad_argument(tmp_path, options, cause):
    (tmp_path / "a.wav").write_text("precious")
    assert cause in run([ROOT / "utils/voicefix", "compare", "a.wav", *options], tmp_path, ok=False).stderr
    assert (tmp_path / "a.wav").read_text() == "precious"


@pytest.mark.parametrize(
    ("first", "second", "common"),
    [("call tom", "tom", True), ("my zillah", "mazilla", True), ("lock the door", "skip the song", False)],
)
def test_words_in_common(first, second, common):
    assert have_words_in_common(first, second) == common


@pytest.mark.parametrize(
    ("first", "second", "respelled"),
    [
        ("call my zillah now", "call mazilla now", "call mazilla now"),
        ("call tom", "call mom", "call tom"),
        ("call tom", "call the bank", "call tom"),
        ("set a timer", "set timer", "set a timer"),
    ],
)
def test_only_another_cut_of_the_same_sounds_is_respelled(first, second, respelled):
    assert respell(first, second) == respelled
