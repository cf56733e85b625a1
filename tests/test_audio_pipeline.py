"""Every stage, with the real recogniser."""

import itertools
import json
import shutil

import lhotse
import numpy as np
import pytest
import soundfile
import soxr
from helpers import RATE, read_jsonl, run_recipe, steps_run, write_jsonl
from praatio.textgrid import openTextgrid

from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.posteriors import PosteriorStore
from voicefix.corpus.detections import read_detected_turns
from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.kaldi import read_text
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.query import Query, queries_of
from voicefix.corpus.turn import SPLITS
from voicefix.prosody.names import FUNCTIONALS
from voicefix.rescore.groups import Describer
from voicefix.rescore.neural import Acoustic
from voicefix.rescore.rescorer import Rescorer
from voicefix.simulate.voice import Speaker, speak

pytestmark = pytest.mark.audio

SENTENCE = "turn on the kitchen lights"
COPIES = {"8k.wav": 8000, "44k.WAV": 44100, "a.flac": RATE, "a.mp3": RATE, "a.ogg": RATE, "a.sph": RATE}


def test_mini_reaches_a_table_marked_simulated(mini_experiment):
    results = json.loads((mini_experiment / "exp/mini/results.json").read_text())
    systems = results["rescore"]["splits"]["test"]["slices"]["all"]["systems"]
    assert results["kind"] == "simulated"
    assert systems["oracle"]["wer"] <= systems["paper"]["wer"] < 70
    assert "| simulated " in (mini_experiment / "exp/mini/RESULTS.md").read_text()
    assert steps_run(run_recipe(mini_experiment, repair=True, steer=True, resolve=True)) == []


def test_candidates_get_the_recognisers_own_scores(mini_experiment):
    exp = mini_experiment / "exp/mini"
    turns = read_decoded_turns(mini_experiment / "data/mini", exp / "decode", "test")
    store, describer = (
        PosteriorStore(exp / "posteriors"),
        Describer(exp / "rescore_examples/models", [Acoustic]),
    )
    gaps = []
    for turn in turns:
        described = describer(Query(turn), store.load(turn.audio).tokens)
        scores = described.table[:, described.columns.index("acoustic.score_minus_first")]
        gaps += [
            entry.score - turn.nbest[0].score - own for entry, own in zip(turn.nbest, scores, strict=True)
        ]
    assert np.median(np.abs(gaps)) < 0.1  # the search prunes a few paths
    assert (exp / "rescore/acoustic/test/text").exists() and (exp / "rescore/look_ahead/test/text").exists()


def test_minis_model_serves_the_recipes_texts(mini_experiment):
    exp = mini_experiment / "exp/mini"
    turns = read_detected_turns(
        mini_experiment / "data/mini", exp / "decode", exp / "hyperarticulation", "test"
    )
    store, rescorer = PosteriorStore(exp / "posteriors"), Rescorer(exp / "rescore_models/final")
    texts = {q.turn.id: rescorer(q, store.load(q.turn.audio).tokens) for q in queries_of(turns)}
    assert texts == read_text(exp / "rescore/final/test/text")


def test_minis_repeats_get_a_probability_and_word_scores(mini_experiment):
    pairs = read_jsonl(mini_experiment / "exp/mini/hyperarticulation/final/train/pairs.jsonl")
    repeats = [pair for pair in pairs if pair["selected"] and pair["words"]]
    assert repeats and all(0 <= pair["score"] <= 1 for pair in repeats)
    assert all(any(word["stress"] is not None for word in pair["words"]) for pair in repeats)


def test_a_corpus_without_labels_learns_from_simulated_pairs(mini_experiment, tmp_path):
    for split in SPLITS:
        turns = read_turns(mini_experiment / "data/mini" / split)
        sounds = {turn.id: turn.audio.recording["sources"][0]["source"] for turn in turns}
        lines = ({"dialog": t.id, "text": t.reference, "audio": sounds[t.id]} for t in turns)
        write_jsonl(tmp_path / "own" / split / "turns.jsonl", lines)
    options = ["--corpus-dir", "own", "--asr", SMALL_MODEL, "--simulated-turns", "24"]
    run_recipe(tmp_path, "--corpus", "own", *options)
    results = json.loads((tmp_path / "exp/own/results.json").read_text())["hyperarticulation"]
    assert results["labels"]["train"] == "simulated" and "extended" in results["systems"]
    assert [results["splits"]["test"][count] for count in ("pairs", "positives")] == [8, 4]
    assert "| simulated " in (tmp_path / "exp/own/RESULTS.md").read_text()


def test_minis_user_heard_the_first_pass_and_its_posteriors_are_reused(mini_experiment):
    turns = read_turns(mini_experiment / "exp/mini/align/train")
    for before, turn in itertools.pairwise(turns):
        if before.dialog == turn.dialog and before.best:
            assert turn.prompt.endswith(f": {before.best}")
    count = len([*(mini_experiment / "data/mini/wav").iterdir()])
    for step in ("posteriors", "align_posteriors"):
        assert (
            f"{count} of {count} recordings are reused"
            in (mini_experiment / f"exp/mini/log/{step}.log").read_text()
        )


def test_the_three_forms_of_word_times_agree(mini_experiment):
    folder = mini_experiment / "exp/mini/align/test"
    ctm = [line.split() for line in (folder / "ctm").read_text().splitlines()]
    for supervision in lhotse.load_manifest(folder / "supervisions.jsonl.gz"):
        items = supervision.alignment["word"]
        rows = [row for row in ctm if row[0] == supervision.id]
        grid = openTextgrid(folder / f"textgrids/{supervision.id}.TextGrid", False).getTier("words").entries
        assert [item.symbol for item in items] == [row[4] for row in rows] == [entry.label for entry in grid]
        assert [item.end for item in items] == pytest.approx([float(row[2]) + float(row[3]) for row in rows])
        assert [item.end for item in items] == pytest.approx([entry.end for entry in grid], abs=1e-3)


def test_consecutive_turns_get_named_functionals(mini_experiment):
    rows = read_jsonl(mini_experiment / "exp/mini/prosody/train/functionals.jsonl")
    assert [*rows[0]] == ["first", "second", "paired_words", *FUNCTIONALS]
    assert any(row["f0_all_mean"] is not None for row in rows)


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    """A work folder after a run on one sentence in many forms, and on broken audio."""
    work = tmp_path_factory.mktemp("messy")
    folder = work / "my corpus" / "test"
    folder.mkdir(parents=True)
    noise = np.random.default_rng(0).normal(0, 0.001, 20 * RATE)
    speech = np.pad(0.5 * speak(SENTENCE, Speaker("john", 1.0)), RATE // 4)
    speech = speech + noise[: len(speech)]
    for name, rate in COPIES.items():
        soundfile.write(
            folder / name, soxr.resample(speech, RATE, rate), rate, format={"a.sph": "NIST"}.get(name)
        )
    sounds = {"clean": speech, "stereo": np.c_[speech, speech], "silence": 0 * speech, "click": speech[:300]}
    for name, samples in (sounds | {"many": np.tile(speech, 9)}).items():
        soundfile.write(folder / f"{name}.wav", samples, RATE)
    clean = (folder / "clean.wav").read_bytes()
    (folder / "unknown_length.wav").write_bytes(
        clean[:4] + b"\xff" * 4 + clean[8:40] + b"\xff" * 4 + clean[44:]
    )
    (folder / "empty.wav").write_bytes(b"")
    (folder / "cut.flac").write_bytes((folder / "a.flac").read_bytes()[:9000])
    turns = [
        {"dialog": "d", "id": p.name, "audio": p.name, "reference": SENTENCE}
        for p in sorted(folder.iterdir())
    ]
    turns.append(
        {"dialog": "d", "id": "../odd", "audio": "clean.wav", "reference": "Turn 1 café 厨房 [noise] lights!"}
    )
    for split in SPLITS:
        write_jsonl(folder.parent / split / "turns.jsonl", turns if split == "test" else [])
    options = ["--corpus-dir", "my corpus", "--asr", SMALL_MODEL, "--align-to", "reference", "--nj", "2"]
    run_recipe(work, "--corpus", "messy", *options)
    return work


@pytest.mark.parametrize("name", [*COPIES, "stereo.wav", "unknown_length.wav"])
def test_every_format_gives_the_same_words_and_features(messy, name):
    assert read_text(messy / "exp/messy/decode/test/text")[name] == SENTENCE
    words = read_jsonl(messy / "exp/messy/prosody/test/words.jsonl")
    clean, copy = ([word for word in words if word["id"] == key] for key in ("clean.wav", name))
    for feature, tolerance in {"start": 0.04, "loudness": 2, "f0": 8}.items():
        assert [w[feature] for w in copy] == pytest.approx([w[feature] for w in clean], abs=tolerance)


def test_turns_that_cannot_be_aligned_are_named_and_stay_in_the_wer(messy):
    failed = read_text(messy / "exp/messy/align/test/failed")
    assert failed.keys() == {"click.wav", "cut.flac", "empty.wav", "many.wav", "silence.wav"}
    details = (messy / "exp/messy/rescore/final/test/per_utt").read_text()
    assert all(f"{name} #csid" in details for name in failed)
    assert "empty.wav #csid 0 0 0 5" in details


def test_every_spoken_word_gets_a_time(messy):
    (odd,) = (turn for turn in read_turns(messy / "exp/messy/align/test") if turn.id == "../odd")
    assert [word.text for word in odd.words if word.end > word.start] == [
        "turn",
        "one",
        "café",
        "厨房",
        "lights",
    ]
    assert not (messy / "exp/messy/align/test/odd.TextGrid").exists()


def test_one_job_gives_the_same_and_only_changed_audio_reruns_the_recogniser(messy, tmp_path):
    shutil.copytree(messy / "my corpus", tmp_path / "copy")
    options = ["--corpus", "messy", "--corpus-dir", "copy", "--asr", SMALL_MODEL, "--stop-stage", "1"]
    run_recipe(tmp_path, *options, "--nj", "1")
    lists = "exp/messy/decode/test/nbest.jsonl"
    assert (tmp_path / lists).read_text() == (messy / lists).read_text()

    log = tmp_path / "copy/test/turns.jsonl"
    log.write_text(log.read_text().replace("kitchen", "garden"))
    assert "posteriors" not in steps_run(run_recipe(tmp_path, *options))
    shutil.copyfile(tmp_path / "copy/test/clean.wav", tmp_path / "copy/test/silence.wav")
    assert "posteriors" in steps_run(run_recipe(tmp_path, *options))
    assert read_text(tmp_path / "exp/messy/decode/test/text")["silence.wav"] == SENTENCE
