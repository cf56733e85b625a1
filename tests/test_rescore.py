import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, read_jsonl, run, run_recipe, text_dialogs, write_jsonl, write_text_corpus

from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.kaldi import read_text
from voicefix.corpus.turn import SPLITS, Hypothesis, Turn
from voicefix.rescore.evaluate import evaluate
from voicefix.rescore.examples import make_examples
from voicefix.rescore.features import GROUPS, CandidateEqualsPrevious, FeatureGroup, QuerySimilarity
from voicefix.rescore.ranker import train_rankers
from voicefix.rescore.systems import read_systems
from voicefix.scoring.wer import count_errors
from voicefix.training.lambdamart import RankerConfig
from voicefix.training.lists import Examples


def turn_with(*texts):
    return Turn("id", "dialog", nbest=tuple(map(Hypothesis, texts)))


def results_of(work, corpus="logs"):
    return json.loads((work / "exp" / corpus / "results.json").read_text())


def splits_of(work):
    return {
        split: read_decoded_turns(work / "data/logs", work / "exp/logs/decode", split) for split in SPLITS
    }


def test_table_4():
    first, second = turn_with("call my zillah", "call mazilla"), turn_with("call mazilla", "call my zillah")
    similarity = QuerySimilarity([])(second, first)
    assert (similarity["metaphone_distance"], similarity["q2_in_nbest_q1"]) == (0, True)
    assert not QuerySimilarity([])(turn_with("stop"), first)["q2_in_nbest_q1"]
    assert CandidateEqualsPrevious([])(second, first) == {"equals_previous_query": [False, True]}


def test_the_report_agrees_with_the_texts(text_experiment):
    references = {
        turn["id"]: turn["reference"] for turn in read_jsonl(text_experiment / "logs/test/turns.jsonl")
    }
    slices = results_of(text_experiment)["rescore"]["splits"]["test"]["slices"]
    for system, score in slices["all"]["systems"].items():
        folder = text_experiment / "exp/logs/rescore" / system / "test"
        counts = count_errors(references, read_text(folder / "text"))
        assert (folder / "wer").read_text().strip() == str(counts)
        assert score["errors"] == counts.errors
        parts = (slices[name]["systems"][system]["errors"] for name in ("with_previous", "without_previous"))
        assert sum(parts) == counts.errors
    assert slices["without_previous"]["turns"] == 20
    assert slices["all"]["systems"]["paper"]["werr"] > 90
    page = run([ROOT / "utils/collect_results.py", "rescore", "exp/logs"], text_experiment).stdout
    assert f"{slices['all']['systems']['first_pass']['wer']:.2f}" in page


def test_predictions_see_no_reference_and_no_later_turn(text_experiment, tmp_path):
    write_text_corpus(tmp_path / "logs")
    path = tmp_path / "logs/test/turns.jsonl"
    write_jsonl(path, [turn | {"reference": None} for turn in read_jsonl(path) if turn["id"][-1] in "01"])
    run_recipe(tmp_path, "--corpus", "logs", "--corpus-dir", "logs")
    whole, blind = (
        Examples.read(work / "exp/logs/rescore_examples/test") for work in (text_experiment, tmp_path)
    )
    np.testing.assert_array_equal(whole.select(np.arange(80) % 4 < 2).features, blind.features)
    for system in ("paper", "final"):
        whole, blind = (
            read_text(w / "exp/logs/rescore" / system / "test/text") for w in (text_experiment, tmp_path)
        )
        assert len(blind) == 40 and blind.items() <= whole.items()


def test_train_is_described_out_of_fold(text_experiment, tmp_path):
    splits = splits_of(text_experiment)
    unique = "a sentence said once"
    splits["train"][0] = replace(splits["train"][0], reference=unique, nbest=(Hypothesis(unique),))
    splits["test"][0] = replace(splits["test"][0], nbest=(Hypothesis(unique),))
    make_examples(splits, [], tmp_path, jobs=1)
    column = read_systems(tmp_path)[0].columns.index("standard.unknown_words")
    assert [Examples.read(tmp_path / split).features[0, column] for split in ("train", "test")] == [4, 0]


def test_a_new_feature_group_is_a_new_row(text_experiment, tmp_path, request):
    class Vowels(FeatureGroup):
        system, title = "vowels", "+ vowels"

        def __call__(self, turn, previous):
            return {"count": [sum(map(entry.text.count, "aeiou")) for entry in turn.hypotheses]}

    GROUPS.append(Vowels)
    request.addfinalizer(GROUPS.pop)
    examples, rankers, output = (tmp_path / name for name in ("examples", "rankers", "output"))
    make_examples(splits_of(text_experiment), [], examples, jobs=1)
    train_rankers(examples, rankers, RankerConfig.read(ROOT / "egs/rescore/conf/lambdamart.yaml"), 0, 1)
    evaluate(text_experiment / "data/logs", text_experiment / "exp/logs/decode", examples, rankers, output, 0)
    assert json.loads((output / "scores.json").read_text())["systems"]["vowels"] == "+ vowels"
    assert "vowels.count" in (rankers / "vowels.txt").read_text()
    assert len(read_text(output / "vowels/test/text")) == 80


def test_odd_lists_are_ranked(tmp_path):
    odd = [
        [],
        [{"text": "", "score": 0}],
        [{"text": "call tom", "score": 1}, {"text": "Call Tom!", "score": 0}],
        [{"text": "call " + "tom " * n, "score": 0} for n in range(100)],
        [{"text": "<script>alert(1)</script> $(ls) =1+1"}],
    ]
    for split in SPLITS:
        turns = [*text_dialogs(split, 10)]
        turns += [
            {"dialog": split, "id": f"../{split}{i}", "nbest": n, "reference": ""} for i, n in enumerate(odd)
        ]
        write_jsonl(tmp_path / "logs" / split / "turns.jsonl", turns)
    run_recipe(tmp_path, "--corpus", "logs", "--corpus-dir", "logs")
    assert len(read_text(tmp_path / "exp/logs/rescore/paper/test/text")) == 45


@pytest.mark.parametrize(
    ("turn", "statement"),
    [
        ({"text": "call tom", "reference": "call tom"}, "the first pass makes no errors"),
        ({"text": "call tom", "reference": ""}, "no reference words"),
        ({"text": "call tom"}, "have no reference"),
    ],
)
def test_a_corpus_that_teaches_nothing_says_so(tmp_path, turn, statement):
    for split in SPLITS:
        write_jsonl(tmp_path / "logs" / split / "turns.jsonl", [{"dialog": split, **turn}] * 3)
    assert statement in run_recipe(tmp_path, "--corpus", "logs", "--corpus-dir", "logs").stdout
    assert results_of(tmp_path)["rescore"]["final"] == "first_pass"


def test_extra_training_data_is_used_without_the_held_out_dialogs(tmp_path):
    write_text_corpus(tmp_path / "small", dialogs=(2, 5, 5))
    write_text_corpus(tmp_path / "other", dialogs=(30, 1, 1))
    write_jsonl(tmp_path / "other/train/turns.jsonl", [*text_dialogs("more", 30), *text_dialogs("test", 5)])
    write_jsonl(tmp_path / "other/test/turns.jsonl", text_dialogs("last", 1))
    run_recipe(tmp_path, "--corpus", "other", "--corpus-dir", "other")
    result = run_recipe(tmp_path, "--corpus", "small", "--corpus-dir", "small", "--extra-train", "other")
    assert "5 extra training dialogs are left out" in result.stderr
    assert len(Examples.read(tmp_path / "exp/small/rescore_examples/train").sizes) == 4 * 32
