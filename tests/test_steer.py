"""Stage 6, with small settings: on a log, and on written requests."""

import json
import shutil
from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest
import torch
from helpers import ROOT, read_jsonl, run, run_recipe, steps_run, text_dialogs, write_jsonl
from transformers import BertConfig, BertModel, BertTokenizer

from voicefix.corpus.turn import SPLITS
from voicefix.corpus.written import Written, read_written, write_written
from voicefix.steer.encoder import prune_pretrained
from voicefix.steer.pairs import KINDS, read_set
from voicefix.steer.schedule import padded
from voicefix.steer.steerer import SHIPPED, Steerer
from voicefix.steer.storage import read_network
from voicefix.steer.train_systems import NetworksConfig
from voicefix.steer.wordpieces import SPECIAL, WordPieces

OPTIONS = ("--corpus", "logs", "--corpus-dir", "logs", "--skip-stages", "repair rescore resolve")
SYSTEMS = ["first_turn", "second_turn", "bag_of_words", "steer", "steer_plus", "unadapted", "final"]
ODD_TEXTS = ["", "<script>alert(1)</script> $(ls) =1+1 日本語", "call tom " * 200, "x" * 5000]


def log_with_reiterations(split, dialogs):
    for number, turn in enumerate(text_dialogs(split, dialogs)):
        verb, _, name = turn["reference"].partition(" ")
        turn["parse"] = f"[IN:{verb.upper()} {verb} [SL:NAME {name} ] ]"
        yield turn
        if number % 4 == 1:
            longer = f"{turn['reference']} at work"
            yield {"dialog": turn["dialog"], "text": longer.replace("my ", ""), "reference": longer}
    yield from ({"dialog": split, "text": text, "reference": "call tom"} for text in ODD_TEXTS)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("steer")
    for split, dialogs in zip(SPLITS, (60, 35, 20), strict=True):
        write_jsonl(work / "logs" / split / "turns.jsonl", log_with_reiterations(split, dialogs))
    run_recipe(work, *OPTIONS, steer=True)
    return work


def scores_of(work):
    return json.loads((work / "exp/logs/steer/scores.json").read_text())


def predictions_of(work, system, name="test"):
    return read_jsonl(work / "exp/logs/steer" / system / name / "predictions.jsonl")


def edit_logs(work, splits, edit):
    for path in (work / "logs" / split / "turns.jsonl" for split in splits):
        write_jsonl(path, [edit(turn) for turn in read_jsonl(path)])


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_report_agrees_with_the_predictions(work, system):
    lines = predictions_of(work, system)
    assert lines[0].keys() == {"first", "second", "kind", "label", "score"}
    right = [
        [(line["score"] >= 0.5) == label for line in lines if line["label"] == label] for label in (0, 1)
    ]
    assert len(right[1]) == 20
    macro = scores_of(work)["sets"]["test"]["systems"][system]["macro"][0]
    assert macro == pytest.approx(50 * sum(map(np.mean, right)))
    assert macro > 90 or system in ("first_turn", "unadapted")
    assert f"| {system} " in (work / "exp/logs/RESULTS.md").read_text()


def test_a_moved_model_gives_the_scores_of_the_recipe(work, tmp_path):
    steerer = Steerer(shutil.copytree(work / "exp/logs/steer_models/final", tmp_path / "moved"))
    for line in predictions_of(work, "final", "test_recognised"):
        assert steerer(line["first"], line["second"]).score == line["score"]


def test_no_prediction_reads_a_parse_or_a_reference_or_depends_on_the_jobs(work, tmp_path):
    shutil.copytree(work, tmp_path, dirs_exist_ok=True)
    edit_logs(tmp_path, ["test"], lambda turn: turn | {"parse": None, "reference": None})
    built = steps_run(run_recipe(tmp_path, *OPTIONS, "--nj", "1", steer=True))
    assert "steer_networks" in built and "steer_models" not in built
    for system in SYSTEMS:
        before = {
            (p["first"], p["second"]): p["score"] for p in predictions_of(work, system, "test_recognised")
        }
        after = [p for p in predictions_of(tmp_path, system) if (p["first"], p["second"]) in before]
        assert len(after) > 50
        # Batches of other sizes round differently.
        assert [p["score"] for p in after] == pytest.approx(
            [before[p["first"], p["second"]] for p in after], abs=0.02
        )


def test_indented_trees_are_read_as_given(work, tmp_path):
    shutil.copytree(work, tmp_path, dirs_exist_ok=True)
    edit_logs(tmp_path, SPLITS, lambda turn: turn | {"parse": 'call\n  .name.Str("tom")'})
    result = run_recipe(tmp_path, *OPTIONS, "--steer-parses", "given", "--steer-seeds", "2", steer=True)
    assert "reads the log's own parses" in result.stdout
    assert scores_of(tmp_path)["systems"]["steer_plus"]["seeds"] == 2

    edit_logs(tmp_path, ["dev"], lambda turn: turn | {"parse": "[IN:CALL call"})
    assert "dev/turns.jsonl:1: the parse" in run_recipe(tmp_path, *OPTIONS, steer=True, ok=False).stderr


@pytest.mark.parametrize(("dialogs", "statement"), [("aa", "one class only"), ("ab", "neither consecutive")])
def test_a_log_with_too_little_says_so(tmp_path, dialogs, statement):
    for split in SPLITS:
        turns = [{"dialog": split + name, "text": "call tom"} for name in dialogs]
        write_jsonl(tmp_path / "logs" / split / "turns.jsonl", turns)
    assert statement in run_recipe(tmp_path, *OPTIONS, steer=True).stdout


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    """With 256 pieces, compressing its word vectors loses nothing."""
    folder, letters = tmp_path_factory.mktemp("bert"), [*ascii_lowercase]
    pieces = [*SPECIAL, *letters, *(f"##{a}" for a in letters), *map("".join, product(letters, letters))][
        :256
    ]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=257, hidden_size=24, num_hidden_layers=3, num_attention_heads=2, intermediate_size=32
    )
    BertModel(config).save_pretrained(folder)
    BertTokenizer({piece: number for number, piece in enumerate([*pieces, "[MASK]"])}).save_pretrained(folder)
    return folder


def test_the_pruned_encoder_computes_what_bert_does(tiny_bert):
    encoder, vocabulary = prune_pretrained(str(tiny_bert), 3)
    rows = [WordPieces(vocabulary)(*texts) for texts in (("wake me at", "seven"), ("go", "on"))]
    tokens, turns = (indices := padded(rows, "cpu")).unbind(-1)
    states = BertModel.from_pretrained(tiny_bert)(tokens, tokens > 0, turns).last_hidden_state
    seams = [row.index((SPECIAL.index("[SEP]"), 0)) for row in rows]
    assert torch.allclose(encoder(indices), encoder.head(states[[0, 1], seams])[:, 0], atol=2e-3)


def test_a_stored_network_is_read_back_for_training():
    (encoder, pieces), texts = read_network(SHIPPED), ("wake me at", "seven")
    assert encoder(padded([pieces(*texts)], "cpu")).item() == pytest.approx(Steerer().logit(*texts), abs=0.3)


def test_the_papers_schedule():
    schedule = NetworksConfig.read(ROOT / "egs/steer/conf/paper/networks.yaml").schedule
    steps = schedule.steps(epoch=256 * 100)
    assert steps == 300 * 100
    rates = [schedule.rate(100 * epoch, steps) for epoch in (0, 30, 165, 300)]
    assert rates == pytest.approx([1e-7, 1e-4, 5.005e-5, 1e-7])


def written_requests(split):
    names = [a + b for a, b in product("bcdfg", "aeiou")]
    for (domain, link), name, value in product(
        {"call": "on", "play": "by", "drive": "via"}.items(), names, "xyz"
    ):
        # A third of the requests are in every split.
        name = name if value == "x" else split + name
        stem = f"[IN:{domain} {domain} [SL:NAME {name} ]"
        yield Written(f"{domain} {name}", domain, f"{stem} ]")
        yield Written(f"{domain} {name} {link} {value}", domain, f"{stem} {link} [SL:{link} {value} ] ]")


@pytest.mark.audio
def test_written_requests_with_a_domain_held_out(work, tiny_bert, tmp_path):
    shutil.copytree(work, tmp_path, dirs_exist_ok=True)
    for split in SPLITS:
        write_written(tmp_path / "data/logs" / split, [*written_requests(split)])
    command = [ROOT / "egs/steer/run.sh", "--steer-config", ROOT / "tests/quick_steer", "--spoken-pairs", "4"]
    command += ["--steer-from", tiny_bert, "data/logs", "exp/logs", "--held-out-domains"]
    assert "its domains are call, drive, play" in run([*command, "cook"], tmp_path, ok=False).stderr
    run([*command, "play"], tmp_path)

    sets = {split: read_set(tmp_path / "exp/logs/steer_pairs", split) for split in SPLITS}
    assert {pair.kind for pair in sets["test"]} == set(KINDS)
    assert 2 * sum(pair.label for pair in sets["test"]) == len(sets["test"])
    groups = [group for pairs in sets.values() for group in {pair.group for pair in pairs}]
    assert len(groups) == len(set(groups))
    held_out = tmp_path / "exp/logs/steer_held_out/steer_pairs"
    texts = [f"{p.first} {p.second}" for split in ("train", "dev") for p in read_set(held_out, split)]
    texts += [request.text for request in read_written(held_out / "train")]
    assert texts and not {"play", "by"} & {word for text in texts for word in text.split()}

    run([ROOT / "steps/report.py", "--skipped", "repair rescore resolve", "data/logs", "exp/logs"], tmp_path)
    page = (tmp_path / "exp/logs/RESULTS.md").read_text()
    assert all(
        part in page for part in ("left out of training: play", "synthesised", "harder test", "bag_mined")
    )
