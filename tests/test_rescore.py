import json
import random
from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, read_jsonl, run, run_recipe, text_dialogs, write_jsonl, write_text_corpus

from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.kaldi import read_text
from voicefix.corpus.query import Query
from voicefix.corpus.turn import SPLITS, Hypothesis, Turn
from voicefix.rescore import look_ahead
from voicefix.rescore.evaluate import Folders, evaluate
from voicefix.rescore.examples import Aids, make_examples
from voicefix.rescore.groups import GROUPS, Describer
from voicefix.rescore.lessons import make_lessons
from voicefix.rescore.paper import CandidateEqualsPrevious, QuerySimilarity
from voicefix.rescore.rescorer import Rescorer
from voicefix.rescore.sheet import FeatureGroup
from voicefix.rescore.systems import Table, read_systems
from voicefix.rescore.train import RescorerConfig, train_rescorers
from voicefix.scoring.wer import count_errors
from voicefix.training.lists import Examples


def turn_with(*texts):
    return Turn("id", "dialog", nbest=tuple(map(Hypothesis, texts)))


def results_of(work, corpus="logs"):
    return json.loads((work / "exp" / corpus / "results.json").read_text())


def splits_of(work):
    return {
        split: read_decoded_turns(work / "data/logs", work / "exp/logs/decode", split) for split in SPLITS
    }


def describe(splits, folder, most_turns=30_000):
    folder.mkdir(exist_ok=True)
    make_examples(
        make_lessons(splits["train"]),
        {s: splits[s] for s in ("dev", "test")},
        Aids(),
        folder,
        most_turns,
        jobs=1,
    )


def test_a_large_train_split_is_thinned_for_the_rankers_alone(text_experiment, tmp_path):
    describe(splits := splits_of(text_experiment), tmp_path, most_turns=50)
    assert [len(np.load(tmp_path / split / "sizes.npy")) for split in SPLITS] == [50, 80, 80]
    assert sum(json.loads((tmp_path / "models/references.json").read_text()).values()) == len(splits["train"])


def test_table_4(tmp_path):
    first, second = turn_with("call my zillah", "call mazilla"), turn_with("call mazilla", "call my zillah")
    describer = Describer(tmp_path, [QuerySimilarity, CandidateEqualsPrevious])

    def features(turn):
        described = describer(Query(turn, (first,)))
        return dict(zip(described.columns, described.table.T.tolist(), strict=True))

    assert features(second)["query_similarity.metaphone_distance"] == [0, 0]
    assert features(second)["query_similarity.q2_in_nbest_q1"] == [1, 1]
    assert features(turn_with("stop"))["query_similarity.q2_in_nbest_q1"] == [0]
    assert features(second)["paper.equals_previous_query"] == [0, 1]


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


def test_train_is_described_out_of_fold(text_experiment, tmp_path):
    splits = splits_of(text_experiment)
    unique = "a sentence said once"
    splits["train"][0] = replace(splits["train"][0], reference=unique, nbest=(Hypothesis(unique),))
    splits["test"][0] = replace(splits["test"][0], nbest=(Hypothesis(unique),))
    describe(splits, tmp_path)
    column = read_systems(tmp_path)[0].columns.index("standard.unknown_words")
    for split, unknown in (("train", 4), ("test", 0)):
        examples, texts = Examples.read(tmp_path / split), Table(tmp_path / split).texts()
        place = next(place for place, own in enumerate(texts) if own[0] == unique)
        assert examples.features[examples.starts[place], column] == unknown


def test_a_new_feature_group_is_a_new_row(text_experiment, tmp_path, request):
    class Vowels(FeatureGroup):
        system, title = "vowels", "+ vowels"

        def __call__(self, sheet):
            return {"count": [sum(map(text.count, "aeiou")) for text in sheet.texts]}

    GROUPS.append(Vowels)
    request.addfinalizer(GROUPS.pop)
    examples, rankers, output = (tmp_path / name for name in ("examples", "rankers", "output"))
    describe(splits_of(text_experiment), examples)
    train_rescorers(examples, rankers, RescorerConfig.read(ROOT / "egs/rescore/conf/lambdamart.yaml"), 0, 1)
    corpus = text_experiment / "data/logs", text_experiment / "exp/logs/decode"
    evaluate(Folders(*corpus, examples, rankers), output, 0, 1)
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


def test_without_a_gain_on_dev_final_is_the_first_pass(tmp_path):
    draw = random.Random(0)
    for split in SPLITS:
        turns = [*text_dialogs(split, 30)]
        if split == "dev":  # here the first pass is right far more often than train suggests
            for turn in turns:
                best = max(turn["nbest"], key=lambda entry: entry["score"])["text"]
                turn["reference"] = best if draw.random() < 0.9 else turn["reference"]
        write_jsonl(tmp_path / "logs" / split / "turns.jsonl", turns)
    run_recipe(tmp_path, "--corpus", "logs", "--corpus-dir", "logs")
    scores = results_of(tmp_path)["rescore"]
    assert scores["final"] == "first_pass"
    on_dev = scores["splits"]["dev"]["slices"]["all"]["systems"]
    assert all(on_dev[system]["broken"] <= 2.25 for system in scores["systems"])
    rescorer = Rescorer(tmp_path / "exp/logs/rescore_models/final")
    assert rescorer(Query(turn_with("fall tom", "call tom"))) == "fall tom"


def test_looking_ahead_rewrites_the_turn_before_where_dev_gains(tmp_path):
    heard = {"a1": "call dom", "b1": "text mom", "a2": "tom", "b2": "tom"}
    said = heard | {"a1": "call tom"}
    turns = [Turn(key, key[0], nbest=(Hypothesis(text),), reference=said[key]) for key, text in heard.items()]
    records = [
        {"id": "a2", "rewrite": "call tom", "score": 0.8},
        {"id": "b2", "rewrite": "text tom", "score": 0.6},
    ]
    write_jsonl(tmp_path / "final/dev/rewrites.jsonl", records)
    rewrites = look_ahead.read_rewrites(tmp_path, "dev", turns)
    threshold = look_ahead.choose_threshold(turns, [*heard.values()], rewrites)
    assert look_ahead.repaired([*heard.values()], rewrites, threshold) == [*said.values()]
    assert look_ahead.choose_threshold(turns, [*said.values()], rewrites) > 1
