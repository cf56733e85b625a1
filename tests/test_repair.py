"""Stage 5, with small settings, on corpora with lists and no audio."""

import json
import shutil

import numpy as np
import pytest
from helpers import ROOT, read_jsonl, run, run_recipe, steps_run, text_dialogs, write_jsonl, write_text_corpus

from voicefix.corpus.detections import read_detected_turns
from voicefix.corpus.turn import SPLITS, previous_turns
from voicefix.repair.embeddings import NeighbourEmbedder
from voicefix.repair.features import FEATURES
from voicefix.repair.pairs import read_repair_pairs
from voicefix.repair.repairer import Repairer
from voicefix.scoring.wer import word_errors
from voicefix.simulate.mishearing import dictionary_sample
from voicefix.training.lists import Examples

SYSTEMS = ["rule", "pointer", "two_step", "final"]
OPTIONS = ("--corpus", "logs", "--corpus-dir", "logs", "--skip-stages", "steer rescore resolve")
ODD_LISTS = [
    [],
    [{"text": "", "score": 0}],
    [{"text": "call " + "tom " * n, "score": 0} for n in range(100)],
    [{"text": "<script>alert(1)</script> $(ls) =1+1 日本語 café"}],
    [{"text": "call tom " * 200}],
    [{"text": "x" * 5000}],
    [{"text": "not"}],
]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("repair")
    write_text_corpus(work / "logs")
    for split in SPLITS:
        path = work / "logs" / split / "turns.jsonl"
        odd = [{"dialog": split, "nbest": nbest, "reference": "call tom"} for nbest in ODD_LISTS]
        once = [{"dialog": "once", "text": f"ring {split}bert", "reference": f"ring {split}bert"}] * 2
        write_jsonl(path, [*read_jsonl(path), *odd, *once])
    run_recipe(work, *OPTIONS, repair=True)
    return work


def scores_of(work):
    return json.loads((work / "exp/logs/results.json").read_text())["repair"]


def rewrites_of(work, system, split="test", corpus="logs"):
    return {
        r["id"]: r for r in read_jsonl(work / "exp" / corpus / "repair" / system / split / "rewrites.jsonl")
    }


def pairs_of(work, corpus="logs"):
    exp = work / "exp" / corpus
    turns = read_detected_turns(work / "data" / corpus, exp / "decode", exp / "hyperarticulation", "test")
    return [pair for pair in zip(previous_turns(turns), turns, strict=True) if pair[0]]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_report_agrees_with_the_rewrites(work, system):
    rewrites, before, after, alarms = rewrites_of(work, system), 0, 0, []
    for first, second in pairs_of(work):
        own = rewrites.pop(second.id)
        assert own.keys() == {"id", "rewrite", "score", "applied"}
        if (
            f" {second.reference} " in f" {first.reference} "
            and f" {second.reference} " not in f" {first.best} "
        ):
            before += word_errors(first.reference, first.best)
            after += word_errors(first.reference, own["rewrite"] if own["applied"] else first.best)
        else:
            alarms.append(own["applied"])
    sets = scores_of(work)["sets"]
    assert not rewrites
    assert sets["test"]["systems"][system]["werr"][0] == pytest.approx(100 * (1 - after / before))
    assert sets["test"]["systems"][system]["false_alarms"][0] == pytest.approx(100 * np.mean(alarms))
    assert sets["dev"]["systems"][system]["false_alarms"][0] <= 2


def test_final_gains_from_the_repetition_even_if_it_is_misheard_too(work):
    sets = scores_of(work)["sets"]
    test, control = (sets[name]["systems"]["final"] for name in ("test", "control"))
    assert test["werr_by_form"]["misheard_again"] > 30
    assert test["werr"][0] > control["werr"][0] + 20
    page = run([ROOT / "utils/collect_results.py", "repair", "exp/logs"], work).stdout
    assert "past the limit on length" in page and f"{test['werr'][0]:.1f}" in page


@pytest.mark.parametrize("corpus", ["logs", pytest.param("mini", marks=pytest.mark.audio)])
def test_the_stored_model_gives_what_the_recipe_scored(corpus, request, tmp_path):
    work = request.getfixturevalue("work" if corpus == "logs" else "mini_experiment")
    moved = shutil.copytree(work / "exp" / corpus / "repair_models/final", tmp_path / "moved")
    repairer, rewrites = Repairer(moved), rewrites_of(work, "final", corpus=corpus)
    for first, second in pairs_of(work, corpus):
        assert {"id": second.id, **vars(repairer(first.blind(), second.blind()))} == rewrites[second.id]


@pytest.mark.audio
def test_the_stressed_word_reaches_the_features(mini_experiment):
    features = Examples.read(mini_experiment / "exp/mini/repair_examples/train").features
    assert np.isfinite(features[:, FEATURES.index("added_stress")]).any()
    assert rewrites_of(mini_experiment, "text_only", corpus="mini")


def test_the_command_needs_no_torch(work, monkeypatch):
    command = [ROOT / "utils/voicefix", "repair", "Fall Tom!", "No, I said call Tom", "--model"]
    assert "is no repair model" in run([*command, "exp"], work, ok=False).stderr
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = run([*command, "exp/logs/repair_models/final"], work)
    assert json.loads(result.stdout)["rewrite"] == "call tom"
    assert "torch" not in {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_the_embeddings_are_centred_and_put_confused_words_together(work):
    embedder = NeighbourEmbedder.read(work / "exp/logs/repair_embeddings")
    assert embedder.embed(dictionary_sample()[:300]).mean(dim=0).abs().max() < 0.5
    assert scores_of(work)["retrieval"]["test"]["slices"]["all"]["embeddings"][0] > 60


def test_train_is_described_out_of_fold(work):
    pairs = read_repair_pairs(work / "exp/logs/repair_pairs", "train")
    examples = Examples.read(work / "exp/logs/repair_examples/train")
    unknown = examples.features[examples.starts, FEATURES.index("unknown_words")]
    assert {n for pair, n in zip(pairs, unknown, strict=True) if pair.first.best == "ring trainbert"} == {2}


def test_rewrites_see_no_reference_and_no_later_turn_and_do_not_depend_on_jobs(work, tmp_path):
    shutil.copytree(work / "logs", tmp_path / "logs")
    path = tmp_path / "logs/test/turns.jsonl"
    write_jsonl(path, [t | {"reference": None} for t in read_jsonl(path) if t.get("id", "x")[-1] in "01"])
    assert "lack a reference" in run_recipe(tmp_path, *OPTIONS, "--nj", "1", repair=True).stdout
    for system in SYSTEMS:
        blind = rewrites_of(tmp_path, system)
        assert len(blind) == 20 and blind.items() <= rewrites_of(work, system).items()


def test_a_finished_stage_does_not_run_again_and_wrong_settings_are_named(work):
    assert steps_run(run_recipe(work, *OPTIONS, repair=True)) == []
    result = run_recipe(work, *OPTIONS, "--repair-config", "logs", repair=True, ok=False)
    assert "is no folder with any of these: pairs.yaml" in result.stderr


def test_a_corpus_without_dialogs_gets_generated_pairs_and_may_add_another(work, tmp_path):
    for folder in ("data", "exp"):
        shutil.copytree(work / folder / "logs", tmp_path / folder / "other")
    for split in SPLITS:
        turns = [
            turn | {"dialog": f"x{turn['id']}", "id": f"x{turn['id']}"} for turn in text_dialogs(split, 8)
        ]
        write_jsonl(tmp_path / "logs" / split / "turns.jsonl", turns)
    result = run_recipe(tmp_path, *OPTIONS, "--extra-train", "other", repair=True)
    assert "turn 2 is generated text" in result.stdout
    # Of so few pairs, 2% is two: the wider limit does not hang on which those are.
    assert scores_of(tmp_path)["sets"]["test"]["systems"]["final"]["werr_at_papers_rate"][0] > 30
    assert not all(pair.generated for pair in read_repair_pairs(tmp_path / "exp/logs/repair_pairs", "train"))


@pytest.mark.parametrize(
    ("turn", "statement"),
    [
        ({"text": "call tom", "reference": "call tom"}, "train's lists have no errors"),
        ({"text": "call tom"}, "Repair is skipped: train has no references"),
    ],
)
def test_a_corpus_that_teaches_nothing_says_so(tmp_path, turn, statement):
    for split, count in zip(SPLITS, (1, 2, 2), strict=True):
        write_jsonl(tmp_path / "logs" / split / "turns.jsonl", [{"dialog": split, **turn}] * count)
    assert statement in run_recipe(tmp_path, *OPTIONS, repair=True).stdout
