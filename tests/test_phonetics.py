from itertools import chain, product

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from voicefix.phonetics.distance import lattice_distance, length_gap, metaphone_distance, phonetic_distance
from voicefix.phonetics.lexicon import pronunciations

phones = st.lists(st.sampled_from("ABC"), min_size=1, max_size=3).map(tuple)
lattices = st.lists(st.lists(phones, min_size=1, max_size=3), max_size=3)


@given(lattices, lattices)
def test_lattice_distance_is_the_least_over_all_paths(first, second):
    paths = ([[*chain(*words)] for words in product(*lattice)] for lattice in (first, second))
    assert lattice_distance(first, second) == min(Levenshtein.distance(a, b) for a, b in product(*paths))


def test_any_pronunciation_may_match():
    assert phonetic_distance("read", "red") == phonetic_distance("read", "reed") == 0
    assert phonetic_distance("red", "reed") == 1


def test_the_papers_example_sounds_alike():
    assert metaphone_distance("call my zillah", "call mazilla") == 0
    assert phonetic_distance("call my zillah", "call mazilla") < phonetic_distance(
        "call my sister", "call mazilla"
    )


def test_an_unknown_word_gets_a_pronunciation():
    assert pronunciations("blick") == (("B", "L", "IH", "K"),)
    assert pronunciations("splonk")[0][:3] == ("S", "P", "L")


@given(*[st.lists(st.sampled_from(["a", "family", "every", "tom", "our"]), max_size=4).map(" ".join)] * 2)
def test_the_length_gap_is_a_lower_bound(first, second):
    assert length_gap(first, second) <= phonetic_distance(first, second)
