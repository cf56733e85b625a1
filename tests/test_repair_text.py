"""The parts of repair that need no training."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.guess.splices import Reading
from voicefix.phonetics.confusions import GAP, PhoneConfusions, _classes, _codes, sound_of
from voicefix.repair.cues import read_cues
from voicefix.repair.curve import Outcomes, summarise, trace
from voicefix.repair.pairs import consecutive_pairs, control_pairs
from voicefix.repair.pointer_examples import pointer_examples
from voicefix.repair.rule import closeness, rewrite_by_rule
from voicefix.scoring.differences import differences
from voicefix.scoring.wer import word_errors
from voicefix.simulate.mishearing import Mishearer

WORDS = st.lists(st.sampled_from(["call", "tom", "mom", "a", "of", "levar", "zqx", "日本"]), max_size=5)
CONFUSIONS = PhoneConfusions.learn([("call tom", "call mom"), ("bat", "pat"), ("cats", "cat")] * 20)


def turn(heard, said, name="t", dialog="d", **fields):
    return Turn(name, dialog, nbest=(Hypothesis(heard),), reference=said, **fields)


def plain_distance(said, heard):
    costs, (rows, columns) = CONFUSIONS.costs, (_classes(_codes([s]))[0][: len(s)] for s in (said, heard))
    table = np.zeros((len(said) + 1, len(heard) + 1))
    table[0, 1:], table[1:, 0] = np.cumsum(costs[GAP, columns]), np.cumsum(costs[rows, GAP])
    for i, row in enumerate(rows):
        for j, column in enumerate(columns):
            swap = 0 if said[i] == heard[j] else costs[row, column]
            steps = (
                table[i, j] + swap,
                table[i, j + 1] + costs[row, GAP],
                table[i + 1, j] + costs[GAP, column],
            )
            table[i + 1, j + 1] = min(steps)
    return table[-1, -1]


@given(WORDS, WORDS)
def test_applying_every_difference_gives_the_other_text(first, second):
    found, words = differences(first, second), first
    for difference in reversed(found):
        words = difference.apply(words, second)
    assert words == second
    sizes = (max(d.end - d.start, d.other_end - d.other_start) for d in found)
    assert sum(sizes) == word_errors(" ".join(first), " ".join(second))


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=4))
def test_batched_distances_agree_with_the_plain_table(pairs):
    said, heard = ([sound_of(" ".join(words)) for words in side] for side in zip(*pairs, strict=True))
    expected = [*map(plain_distance, said, heard, strict=True)]
    np.testing.assert_allclose(CONFUSIONS.distances(said, heard), expected, atol=0.01)


def test_a_seen_confusion_costs_less_in_its_own_direction():
    seen, reverse, unseen = closeness(["pat", "bat", "mat"], ["bat", "pat", "bat"], CONFUSIONS)
    assert 0 > seen > max(reverse, unseen)


def test_the_rule_on_the_papers_example():
    assert rewrite_by_rule("call uncle of r", "no i said uncle levar", CONFUSIONS) == "call uncle levar"


@given(WORDS, WORDS)
def test_the_rule_takes_the_nearest_of_all_n_grams(first, second):
    def grams(words):
        return [(i, j) for i in range(len(words)) for j in range(i + 1, len(words) + 1)]

    costs = {}
    for start, end in grams(first):
        heard = sound_of(" ".join(first[start:end]))
        for new in (second[i:j] for i, j in grams(second) if second[i:j] != first[start:end]):
            text = " ".join([*first[:start], *new, *first[end:]])
            cost = plain_distance(sound_of(" ".join(new)), heard) / len(heard)
            costs[text] = min(cost, costs.get(text, cost))
    rewrite = rewrite_by_rule(" ".join(first), " ".join(second), CONFUSIONS)
    assert costs[rewrite] <= min(costs.values()) + 0.001 if costs else rewrite == " ".join(first)


@given(WORDS, WORDS, st.integers(0, 99))
def test_pointers_fix_one_error_and_prefer_turn_1(said, heard, seed):
    texts = " ".join(said), " ".join(heard)
    for first, second, pointers in pointer_examples([texts], Random(seed)):
        rewrite = " ".join((first + second)[place] for place in pointers)
        assert word_errors(texts[0], rewrite) < word_errors(*texts)
        assert sum(place >= len(first) for place in pointers) <= word_errors(*texts)


def test_generated_repairs_have_the_papers_shares():
    pair = ("please do call uncle levar at home now", "please do call uncle of r at home now")
    seconds = [example.second for example in pointer_examples([pair] * 4000, Random(0))]
    shares = [np.mean([word in second for second in seconds]) for word in ("uncle", "call")]
    with_prefix = np.mean([second[0] not in ("levar", "uncle", "call") for second in seconds])
    np.testing.assert_allclose([*shares, with_prefix], [0.15, 0.05, 0.10], atol=0.015)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("no priya", Reading("priya", "no")),
        ("no no i said uncle levar", Reading("uncle levar", "said")),
        ("i meant fifty not fifteen", Reading("fifty", "contrast", "fifteen")),
        ("not austin i said boston", Reading("boston", "contrast", "austin")),
        ("not new work newark", Reading("newark", "contrast", "new work")),
        ("s e a n", Reading("sean", "spelled")),
        ("call shawn s e a n", Reading("call sean", "spelled")),
        ("uncle l e v a r", Reading("uncle levar", "spelled")),
        ("no it's spelled j a double n e", Reading("janne", "spelled")),
        ("b as in boy o b", Reading("bob", "spelled")),
        ("el e v a are", Reading("levar", "spelled")),
        ("t o m and mary", Reading("tom and mary", "spelled")),
    ],
)
def test_cues(text, reading):
    assert reading in read_cues(text)


@pytest.mark.parametrize("text", ["", "no", "notify me", "are you a robot", "nobody said that"])
def test_ordinary_text_has_no_cue(text):
    assert read_cues(text) == (Reading(text),)


@pytest.mark.parametrize(
    ("second", "label"),
    [
        (turn("", "call my mom"), (True, "repeat")),
        (turn("", "mom"), (True, "repair")),
        (turn("", "call my"), (False, "echo")),
        (turn("", "mo"), (False, "other")),
        (turn("", ""), (False, "other")),
        (turn("", None), (None, "other")),
        (turn("", "no i said mom"), (False, "cued")),
        (turn("", "no i said mom", labels={"relation": "repair"}), (True, "repair")),
        (turn("", "mom", labels={"relation": "new"}), (False, "new")),
    ],
)
def test_which_pairs_are_corrections(second, label):
    (pair,) = consecutive_pairs([turn("call my tom", "call my mom"), second])
    assert (pair.correction, pair.form) == label


def test_the_control_takes_turn_2_from_another_dialog():
    turns = [turn(dialog, "x", f"{dialog}{n}", dialog, prompt=dialog) for dialog in "abc" for n in range(3)]
    pairs = consecutive_pairs(turns)
    for pair, control in zip(pairs, control_pairs(pairs, Random(0)), strict=True):
        assert (control.first, control.correction, control.second.id) == (
            pair.first,
            pair.correction,
            pair.second.id,
        )
        assert control.second.best == control.second.prompt != pair.second.dialog
    assert control_pairs(pairs[:2], Random(0)) == []


def test_drawn_errors_change_the_text_and_follow_what_was_seen():
    mishear, random = Mishearer([turn("call dom", "call thomas")], ["text mary"], CONFUSIONS), Random(0)
    drawn = [mishear("call thomas", random) for _ in range(200)]
    assert "call thomas" not in drawn and "" not in drawn
    assert drawn.count("call dom") > 10 and "call" in drawn and len(set(drawn)) > 10


PAIRS = st.lists(
    st.tuples(st.booleans(), st.integers(1, 4), st.integers(0, 4), st.booleans(), st.integers(0, 3))
)


@given(PAIRS, st.integers(0, 4))
def test_the_curve_agrees_with_counting(rows, threshold):
    rows = [(True, 2, 0, True, 1), (False, 0, 1, True, 1), *rows]
    outcomes = Outcomes(*map(np.array, zip(*rows, strict=True)))
    curve = trace(outcomes)
    point = curve.at_threshold(threshold)
    passed = [changed and score >= threshold for *_, changed, score in rows]
    needed = [
        (row[1], row[2] if applied else row[1]) for row, applied in zip(rows, passed, strict=True) if row[0]
    ]
    needless = [applied for row, applied in zip(rows, passed, strict=True) if not row[0]]
    before, after = np.sum(needed, axis=0)
    assert curve.werr[point] == pytest.approx(100 * (1 - after / before))
    assert curve.false_alarms[point] == pytest.approx(100 * np.mean(needless))
    assert curve.false_alarms[curve.at_threshold(curve.best_within(30))] <= 30


def test_a_system_that_only_harms_gets_no_threshold():
    outcomes = Outcomes(*map(np.array, ([True, False], [1, 0], [2, 0], [True, False], [0.9, 0.0])))
    assert trace(outcomes).best_within(2) is None
    figures = summarise(outcomes, None, ["a", "b"], seed=0)
    assert (figures["werr"][0], figures["werr_at_limit"][0], figures["errors_removed"][0]) == (0, -100, 0)
