"""Steering's rules: mining, trees, simulated pairs, merging and the figures."""

import json
import shutil
from collections import Counter
from random import Random

import numpy as np
import pytest
from helpers import ROOT, run
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.indented_tree import read_tree
from voicefix.corpus.parse_tree import Node
from voicefix.corpus.turn import SPLITS, Hypothesis, Turn
from voicefix.corpus.written import Written
from voicefix.errors import InputError
from voicefix.scoring.bootstrap import middle_95
from voicefix.steer.accuracy import macro, over_seeds, resampled_macro
from voicefix.steer.analysis import boundary_tags, friction_saved
from voicefix.steer.grammar import Grammar
from voicefix.steer.merge import merge
from voicefix.steer.mining import mine
from voicefix.steer.pairs import Pair
from voicefix.steer.requests import Stock, from_written
from voicefix.steer.simulate import PairMaker, read_replies, simulate_pairs
from voicefix.steer.steerer import SHIPPED, Steerer
from voicefix.steer.trees import Tag, from_tags, linearise, to_tags

CONF = ROOT / "egs/steer/conf"
LISTING_2 = """
create:alarm
    .name.Str("bedtime")
    .time.Time
        .hour.Int(10)
        .minute.Int(30)
"""
words = st.lists(st.sampled_from(["wake", "me", "at", "noon"]), min_size=1, max_size=6)
labels = st.sampled_from(["SL:A", "SL:B", "IN:C"])
trees = st.recursive(
    st.builds(Node, labels, words),
    lambda inner: st.builds(Node, labels, st.lists(inner | st.just("to"), min_size=1, max_size=3)),
    max_leaves=6,
)


def dialog(*texts, heard=None, pause=2):
    return [
        Turn(str(n), "d", start=n * pause, end=n * pause, reference=text, nbest=(Hypothesis(best),))
        for n, (text, best) in enumerate(zip(texts, heard or texts, strict=True))
    ]


def mined(turns, **options):
    return [(pair.first, pair.second, pair.label) for pair in mine(turns, 30, **options)]


def test_the_papers_figure_1():
    turns = dialog("play the worst pies", "play the worst pies by patti lupone", "stop", "stop", "stopwatch")
    assert mined(turns) == [
        ("play the worst pies", "by patti lupone", 1),
        ("play the worst pies by patti lupone", "stop", 0),
        ("stop", "stop", 0),
        ("stop", "stopwatch", 0),
    ]


def test_a_late_reiteration_or_an_empty_turn_gives_no_steer():
    assert mined(dialog("call mom", "call mom at work", pause=31)) == [("call mom", "call mom at work", 0)]
    assert mined(dialog("", "call mom", "")) == []


def test_a_labelled_steer_is_no_negative():
    turns = [
        Turn("1", "d", reference="call mom"),
        Turn("2", "d", reference="at work", labels={"relation": "steer"}),
    ]
    assert mined(turns) == [("call mom", "at work", 1)]


def test_the_recognised_suffix_is_found_by_alignment():
    turns = dialog(
        "call my mother", "call my mother at work", heard=["fall my mother", "call mother at walk"]
    )
    assert mined(turns, recognised=True) == [("fall my mother", "at walk", 1)]


@given(words, words)
def test_a_mined_steer_joins_up_to_the_reiteration(first, rest):
    whole = " ".join(first + rest)
    (pair,) = mine(dialog(" ".join(first), whole), 30)
    assert (pair.label, pair.request) == (1, whole)


@pytest.mark.parametrize("text", [LISTING_2, LISTING_2.replace("    ", "\t").replace("\n", " \r\n")])
def test_the_papers_table_1(text):
    assert linearise(read_tree(text)) == [
        ("create:alarm", 0, 0),
        (".name.Str", 1, 0),
        (".time.Time", 1, 1),
        (".hour.Int", 2, 0),
        (".minute.Int", 2, 1),
    ]


@given(trees)
def test_brackets_and_indentation_give_the_same_rows(tree):
    def brackets(node):
        return node if isinstance(node, str) else f"[{node.label} {' '.join(map(brackets, node.children))} ]"

    indented = "\n".join("  " * depth + label for label, depth, _ in linearise(tree))
    assert linearise(read_tree(indented)) == linearise(read_tree(brackets(tree))) == linearise(tree)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\nb", "not one tree"),
        ("a\n    b\n  c", "line 3"),
        ("[IN:A x", "matching"),
        ("[IN:A " * 999, "limit"),
    ],
)
def test_a_bad_tree_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_tree(text)


@given(trees)
def test_tags_give_the_tree_back(tree):
    assert from_tags(tree.label, *zip(*to_tags(tree), strict=True)) == tree


@given(
    st.lists(
        st.lists(labels, max_size=3).flatmap(
            lambda p: st.builds(Tag, st.just(tuple(p)), st.integers(0, len(p)))
        )
    )
)
def test_any_tags_give_a_tree_of_the_words(tags):
    own = [f"w{place}" for place in range(len(tags))]
    assert from_tags("IN:X", own, tags).tokens == own


def test_slots_are_placed_in_the_normalised_words():
    parse = "[IN:ALARM What 's [SL:NAME Tom ] 's alarm [SL:TIME at 5 : 30 ] ? ]"
    request = from_written(Written("what's tom's alarm at five thirty", "alarm", parse))
    assert request.slots == (("SL:TIME", 3, 6),)


@pytest.fixture(scope="module")
def stock():
    grammar, random = Grammar(CONF / "requests", ["zyzzyva", "quux"]), Random(0)
    return Stock([grammar.draw(random) for _ in range(8000)])


def test_the_grammar_leaves_no_markup(stock):
    assert not {letter for request in stock.requests for letter in request.text} - {
        *"abcdefghijklmnopqrstuvwxyz' "
    }


@pytest.mark.parametrize(
    ("intent", "cause"),
    [('[time, "fly {drone}"]', "no list 'drone'"), ("[soon, fly]", "no list 'soon'"), ("fly", "toys.fly")],
)
def test_a_fault_in_a_grammar_is_named(tmp_path, intent, cause):
    shutil.copy(CONF / "requests/values.yaml", tmp_path)
    (tmp_path / "mine.yaml").write_text(f"toys:\n  fly: {intent}\n")
    with pytest.raises(InputError, match=f"mine.yaml.*{cause}"):
        Grammar(tmp_path, ["quux"])


def test_simulated_pairs_are_what_their_kinds_say(stock):
    replies = read_replies(CONF / "replies.yaml", "test")
    pairs = simulate_pairs(PairMaker(stock, replies, Random(0)), 1600)
    whole = {request.text: request for request in stock.requests}
    slots = {}
    for extension in stock.extensions:
        slots.setdefault(extension.addition, set()).add(extension.slot.label)
    assert sorted(Counter(pair.kind for pair in pairs).values()) == [200] * 4 + [400] * 2
    for pair in pairs:
        assert f"{pair.group} ".startswith(f"{pair.request if pair.label else pair.first} ")
        assert (pair.first == pair.group) == (pair.kind in ("new", "fragment", "reply"))
        if pair.kind in ("new", "abandoned"):
            assert pair.second in whole
        if pair.kind == "fragment":
            assert any(not stock.takes(whole[pair.first].intent, slot) for slot in slots[pair.second])


def test_a_rare_reply_is_in_one_split():
    rare = [reply for split in SPLITS for reply in read_replies(CONF / "replies.yaml", split)[1]]
    assert len(rare) == len(set(rare)) > 100


@pytest.mark.parametrize(
    ("first", "second", "merged"),
    [
        ("wake me at", "at seven", "wake me at seven"),
        ("wake me at seven", "at seven thirty", "wake me at seven thirty"),
        ("wake me at seven", "seven oh five", "wake me at seven oh five"),
        ("take me to san jose", "costa rica", "take me to san jose costa rica"),
        ("dial five five", "five one two", "dial five five five one two"),
        ("call five five", "call five five five one two", "call five five five one two"),
    ],
)
def test_merging(first, second, merged):
    assert merge(first, second) == merged


@given(words, words)
def test_a_merge_starts_with_one_turn_and_ends_with_the_other(first, second):
    merged = merge(" ".join(first), " ".join(second)).split()
    assert merged[: len(first)] == first and merged[-len(second) :] == second
    assert (len(merged) < len(first + second)) >= (first[-1] == second[0])


def test_equation_1_and_the_boundary():
    steers = [Pair("what time is it in", "portland", "cutoff")] * 2
    saved, fraction = friction_saved(steers, np.array([True, False]))
    assert saved.tolist() == [5, -1] and fraction == pytest.approx([5 / 6, -1 / 6])
    assert [(own["tags"], own["share"]) for own in boundary_tags(steers)] == [(("IN", "NN"), 100)]


def test_macro_accuracy_and_its_intervals():
    pairs = [Pair("a", "b", "cutoff" if n < 100 else "new", str(n)) for n in range(1000)]
    right = np.arange(1000) >= 50
    assert macro(np.array([pair.label for pair in pairs]), right) == 75
    assert middle_95(resampled_macro(pairs, [right], 0)[:, 0]) == pytest.approx([70.1, 79.9], abs=0.6)
    assert over_seeds([94, 95, 96]) == pytest.approx((95, 2.484), abs=1e-3)


@pytest.fixture(scope="module")
def steerer():
    return Steerer()


def test_the_shipped_model_fits_its_limit():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 8e6


@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [
        ("Set an alarm at 7", "AM", "set an alarm at seven am"),
        ("Call Mom", "on Speaker", "call mom on speaker"),
        ("Take me to San Jose", "Costa Rica", "take me to san jose costa rica"),
        ("call mom", "what time is it", "what time is it"),
        ("wake me at", "never mind", "never mind"),
        ("call uncle of r", "no i said levar", "no i said levar"),
        ("play some jazz", "play some jazz by miles davis", "play some jazz by miles davis"),
        ("", "at seven", "at seven"),
    ],
)
def test_the_shipped_model(steerer, first, second, meant):
    assert steerer(first, second).request == meant


def test_several_steers_in_a_row(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = run(
        [ROOT / "utils/voicefix", "steer", "wake me at", "at seven", "", "tomorrow", "thanks"], tmp_path
    )
    requests = [json.loads(line)["request"] for line in result.stdout.splitlines()]
    assert requests == ["wake me at seven", "", "wake me at seven tomorrow", "thanks"]
    assert "torch" not in {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_long_turns_are_read_up_to_the_limit(steerer):
    assert 0 <= steerer("call " * 500, "日本語 " + "x" * 5000).score <= 1
    with pytest.raises(InputError, match="limit is 500"):
        steerer("call " * 10000, "mom")
