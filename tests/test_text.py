import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.kaldi import read_text, write_text
from voicefix.corpus.text import normalise
from voicefix.corpus.word_times import file_stem


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Call Mom, please!", "call mom please"),
        ("at 7:30", "at seven thirty"),
        ("at 7:05", "at seven oh five"),
        ("£13.60", "thirteen pounds sixty"),
        ("the 21st of 1,200", "the twenty first of one thousand two hundred"),
        ("dial 0117", "dial zero one one seven"),
        ("Cafe\u0301 don’t", "café don't"),
        ("<unk> yes [noise]", "yes"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
    ],
)
def test_normalise(written, spoken):
    assert normalise(written) == spoken


@given(st.text(max_size=30) | st.text("0123456789:.,$£ stnd<>[]'", max_size=20))
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@given(st.dictionaries(st.text("ab_1-", min_size=1, max_size=4), st.text(max_size=20).map(normalise)))
def test_kaldi_text_round_trip(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "kaldi_text"
    write_text(path, texts)
    assert read_text(path) == texts


@given(st.text(min_size=1, max_size=300) | st.sampled_from(["../x", "..", "a/b"]))
def test_any_id_gives_a_safe_file_name(turn_id):
    stem = file_stem(turn_id)
    assert "/" not in stem and not stem.startswith(".") and len(stem.encode()) <= 200
