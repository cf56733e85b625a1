"""Kaldi's, Lhotse's and ESPnet's files, and splits."""

import random

import lhotse
import numpy as np
import pytest
import soundfile
from helpers import (
    RATE,
    ROOT,
    faults_of,
    import_corpus,
    import_turns,
    run,
    text_dialogs,
    voice,
    write_files,
    write_jsonl,
    write_text_corpus,
)
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.audio import load_samples
from voicefix.corpus.manifests import CorpusInfo, read_turns, write_corpus, write_turns
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.errors import InputError
from voicefix.exporting.corpus import export_corpus
from voicefix.importing.findings import Findings
from voicefix.importing.splits import complete_splits

KALDI = {
    "wav.scp": ["call my café's/call.wav"],
    "segments": ["1_2 call 30 31.5", "1_10 call 32 -1", "13_1 call 0 1"],
    "text": ["1_2 Call Mom", "1_10", "13_1 at 7:30"],
    "utt2spk": ["1_2 ann", "1_10 ann", "13_1 bo"],
    "utt2dialog": ["1_2 one", "1_10 one", "13_1 other"],
    "utt2prompt": ["1_10 Anything else?"],
}


@pytest.fixture
def recipe(tmp_path):
    """A Kaldi recipe's folder, with a stereo recording whose channels differ."""
    (tmp_path / "my café's").mkdir()
    left = voice(lambda time: 100 + 3 * time, 34)
    soundfile.write(tmp_path / "my café's/call.wav", np.c_[left, left / 4], RATE)
    write_files(tmp_path / "data/test", KALDI)
    return tmp_path


def test_a_kaldi_directory_with_segments(recipe):
    turns = import_corpus(recipe / "data").splits["test"]
    assert [(t.id, t.dialog, t.speaker, t.reference, t.prompt, t.start) for t in turns] == [
        ("1_2", "one", "ann", "call mom", None, 30),
        ("1_10", "one", "ann", "", "Anything else?", 32),
        ("13_1", "other", "bo", "at seven thirty", None, None),
    ]
    whole = soundfile.read(recipe / "my café's/call.wav", dtype="float32")[0].mean(axis=1)
    assert load_samples(turns[0].audio) == pytest.approx(whole[30 * RATE : 63 * RATE // 2])
    assert load_samples(turns[1].audio) == pytest.approx(whole[32 * RATE :])
    assert len({turn.audio.digest for turn in turns}) == 3


def test_order_tabs_and_windows_line_ends_change_nothing(recipe):
    clean = import_corpus(recipe / "data").splits
    for name, lines in KALDI.items():
        messy = "\r\n\r\n".join(line.replace(" ", "\t", 1) for line in reversed(lines))
        (recipe / "data/test" / name).write_bytes(messy.encode("utf-8-sig"))
    assert import_corpus(recipe / "data").splits == clean


@pytest.mark.parametrize(
    ("lines", "order"), [(["a_10 d", "a_2 d"], ["a_2", "a_10"]), (["a_10 d 1", "a_2 d 2"], ["a_10", "a_2"])]
)
def test_a_dialog_goes_by_position_or_else_by_id(tmp_path, lines, order):
    write_files(
        tmp_path / "test", {"utt2spk": ["a_10 s", "a_2 s"], "utt2dialog": lines, "nbest.txt": ["a_2-1 a"]}
    )
    assert [*import_turns(tmp_path)] == order


def test_all_of_a_kaldi_directorys_faults_are_listed(recipe):
    added = {
        "wav.scp": ["gone nowhere.wav"],
        "segments": ["a gone 0 1", "b unknown 0 1", "c call 5 x", "d call 33 36", "e call 2 1"],
        "text": ["1_2 again", "silent hello"],
    }
    write_files(recipe / "data/test", {name: [*KALDI[name], *lines] for name, lines in added.items()})
    faults = faults_of(recipe / "data")
    for fault in (
        *(
            "7 faults",
            "wav.scp:2: there is no audio file",
            "wav.scp has no recording unknown",
            "lasts 34.00 s",
        ),
        *("segments:6: the end has to be a finite number", "segments:8: the turn's audio ends"),
        *("text:4: the id 1_2 is already used at line 1", "text:5: silent has no audio"),
    ):
        assert fault in faults


def test_the_validator_lists_every_fault_or_what_the_corpus_feeds(tmp_path):
    validate = [ROOT / "utils/validate_corpus.py", "logs"]
    write_text_corpus(tmp_path / "logs")
    report = run(validate, tmp_path).stdout
    assert "dev: 80 turns, 80 with references, 20 dialogs, 12 speakers" in report
    assert "train and test share speakers: 12" in report and "no: there is no audio" in report
    write_files(tmp_path / "logs", {"dev/turns.jsonl": ["oops"] * 70})
    assert run(validate, tmp_path, ok=False).stderr.count("Invalid JSON") == 70


@pytest.mark.parametrize("form", ["manifests", "cuts", "windows"])
def test_what_lhotse_writes(recipe, form):
    recording = lhotse.Recording.from_file(recipe / "my café's/call.wav")
    supervisions = [
        lhotse.SupervisionSegment(name, "call", start, 1.5, 1, text, speaker="ann", custom={"dialog": "d"})
        for name, start, text in (("a", 32, "Yes"), ("b", 30, "No"))
    ]
    supervisions[0].alignment = {"word": [lhotse.supervision.AlignmentItem("Yes", 32.25, 0.5)]}
    folder = recipe / "lhotse"
    folder.mkdir()
    if form == "manifests":
        lhotse.RecordingSet.from_recordings([recording]).to_file(folder / "x_recordings_eval.jsonl.gz")
        lhotse.SupervisionSet.from_segments(supervisions).to_file(folder / "x_supervisions_eval.jsonl.gz")
    else:
        cut = lhotse.MonoCut("c", 0, recording.duration, 1, supervisions, recording=recording)
        cuts = cut.trim_to_supervisions() if form == "cuts" else [cut.truncate(offset=20)]
        lhotse.CutSet.from_cuts(cuts).to_file(folder / "cuts_test.jsonl")
    second, first = reversed(turns := import_corpus(folder).splits["test"])
    assert [(turn.id, turn.reference, turn.start) for turn in turns] == [("b", "no", 30), ("a", "yes", 32)]
    assert load_samples(first.audio) == pytest.approx(recording.load_audio(1, 30, 1.5)[0])
    assert [(word.text, word.start, word.end) for word in second.words] == [("yes", 0.25, 0.75)]
    write_turns(recipe / "again", turns)
    assert read_turns(recipe / "again") == turns


def test_lhotse_sources_that_are_no_plain_files_are_refused(recipe):
    recording = lhotse.Recording.from_file(recipe / "my café's/call.wav")
    remote = {"id": "r", "sources": [{"type": "url", "channels": [0], "source": "s3://bucket/a.wav"}]}
    write_jsonl(recipe / "lhotse/recordings.jsonl", [recording.perturb_speed(1.1).to_dict(), remote])
    faults = faults_of(recipe / "lhotse")
    assert ":1: call_sp1.1 has the transform Speed" in faults and ":2: sources.0.type" in faults


def with_lists(folder, files):
    write_files(folder / "test", {"text": ["a-1 call mom", "b hello"], **files})
    return folder


def texts_and_scores(turn):
    return [(entry.text, pytest.approx(entry.score)) for entry in turn.nbest]


def test_kaldis_and_espnets_lists_rank_alike(tmp_path):
    kaldi = {
        "nbest/text": ["a-1-1 call tom", "a-1-2 CALL MOM", "a-1-10"],
        "nbest/cost": ["a-1-2 3.2", "a-1-1 4", "a-1-10 9"],
    }
    espnet = {}
    for rank, text, score in [
        (1, "call tom", "-4"),
        (2, "CALL MOM", "tensor(-3.2, device='cuda:0')"),
        (10, "", "tensor(-9.)"),
    ]:
        folder = f"decode/logdir/output.2/{rank}best_recog"
        espnet |= {f"{folder}/text": f"a-1 {text}", f"{folder}/score": f"a-1 {score}"}
    corpora = [
        import_corpus(with_lists(tmp_path / name, files)) for name, files in (("k", kaldi), ("e", espnet))
    ]
    first, unlisted = corpora[0].splits["test"]
    assert corpora[0].splits == corpora[1].splits
    assert texts_and_scores(first) == [("call mom", -3.2), ("call tom", -4), ("", -9)]
    assert unlisted.nbest == () and "count as empty: 1, such as b" in corpora[0].notes[0]


def test_the_acoustic_scale_is_found_from_the_ranks(tmp_path):
    files = {
        "words_text": ["b-1 hello", "b-2 yellow"],
        "acwt": ["b-1 110", "b-2 100"],
        "lmwt": ["b-1 2", "b-2 5"],
    }
    with_lists(tmp_path, {f"archives.1/{name}": lines for name, lines in files.items()})
    assert texts_and_scores(import_turns(tmp_path)["b"]) == [("hello", -13), ("yellow", -15)]
    best = import_turns(tmp_path, acoustic_scale=1)["b"].nbest[0]
    assert (best.text, best.acoustic, best.lm) == ("yellow", -100, -5)


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"nbest/text": "b-1 a", "nbest/cost": "b-1 nan"}, "cost:1: the score has to be a finite number"),
        ({"nbest/text": "b-1 a\nb-2 b", "nbest/cost": "b-1 1"}, "cost lacks b-2"),
        ({"nbest/text": "b a"}, "text:1: expected an id such as"),
        ({"nbest/words": "b-1 17 4"}, "int2sym.pl"),
        ({"nbest/text": "other-1 a"}, "no N-best list is of a turn"),
        (
            {"nbest/text": [f"b-{rank} a" for rank in range(1001)]},
            "text:1001: the list of b passes the limit",
        ),
        ({"one/1best_recog/text": "b a"}, "score: No such file"),
    ],
)
def test_a_bad_list_is_named(tmp_path, files, fault):
    assert fault in faults_of(with_lists(tmp_path, files))


@pytest.mark.parametrize(
    ("layout", "lists"), [("turns", "inline"), ("turns", "kaldi"), ("turns", "espnet"), ("kaldi", "espnet")]
)
def test_an_exported_corpus_reads_back_the_same(tmp_path, layout, lists):
    write_text_corpus(tmp_path / "logs")
    turns = import_turns(tmp_path / "logs")
    write_corpus(tmp_path / "data", CorpusInfo("real"), import_corpus(tmp_path / "logs").splits)
    export_corpus(tmp_path / "data", tmp_path / "out", layout, lists)
    assert import_turns(tmp_path / "out") == turns


@pytest.mark.parametrize("layout", ["turns", "kaldi"])
def test_exported_segments_read_back_the_same(recipe, layout):
    splits = import_corpus(recipe / "data").splits
    write_corpus(recipe / "prepared", CorpusInfo("real"), splits)
    export_corpus(recipe / "prepared", recipe / "out", layout, "inline")
    again = import_corpus(recipe / "out").splits["test"]
    assert [(t.id, t.audio.digest, t.prompt) for t in again] == [
        (t.id, t.audio.digest, t.prompt) for t in splits["test"]
    ]


@pytest.mark.parametrize(
    "names",
    [
        ("train/turns", "valid/turns", "Eval/turns"),
        ("train", "turns_dev", "test"),
        ("train_960/turns", "train_dev/turns", "test-clean/turns"),
    ],
)
def test_split_names(tmp_path, names):
    for name, split in zip(names, SPLITS, strict=True):
        write_jsonl(tmp_path / f"{name}.jsonl", text_dialogs(split, 1))
    assert [turns[0].dialog for turns in import_corpus(tmp_path).splits.values()] == [
        "train0",
        "dev0",
        "test0",
    ]


@pytest.mark.parametrize(
    ("names", "fault"),
    [
        (["dev/turns.jsonl", "valid/turns.jsonl"], "could each be dev"),
        (["turns.jsonl", "turns.csv"], "could each be the corpus"),
        (["turns.jsonl", "test/turns.jsonl"], "holds both turns.jsonl and splits"),
        (["text", "token", "score"], "is an ESPnet decode folder"),
        (["train/turns.jsonl", "test/notes.txt"], "fill that folder"),
    ],
)
def test_an_ambiguous_folder_is_refused(tmp_path, names, fault):
    write_files(tmp_path, dict.fromkeys(names, ""))
    assert fault in faults_of(tmp_path)


def test_a_split_field_is_followed_and_overlap_is_reported(tmp_path):
    lines = [
        turn | {"split": "valid" if turn["id"].endswith("3") else "train"} for turn in text_dialogs("", 9)
    ]
    write_jsonl(tmp_path / "turns.jsonl", lines)
    corpus = import_corpus(tmp_path)
    assert len(corpus.splits["dev"]) == 9 and corpus.splits["test"]
    assert any("train and dev share dialogs" in note for note in corpus.notes)


def test_a_splits_pairs_may_not_name_another_splits_turns(tmp_path):
    write_text_corpus(tmp_path, (1, 1, 1))
    write_jsonl(tmp_path / "test/pairs.jsonl", [{"first": "train0-0", "second": "train0-1", "label": 1}])
    assert "pairs.jsonl:1: test has no turn train0-0" in faults_of(tmp_path)


def test_a_corpus_without_references_is_all_test(tmp_path):
    write_jsonl(tmp_path / "turns.jsonl", (turn | {"reference": None} for turn in text_dialogs("", 9)))
    assert [*map(len, import_corpus(tmp_path).splits.values())] == [0, 0, 36]


@given(
    st.lists(
        st.tuples(st.integers(0, 30), st.none() | st.sampled_from("abcdefghijkl")), min_size=1, max_size=60
    )
)
def test_made_splits_lose_nothing_and_keep_dialogs_whole(members):
    turns = [Turn(str(number), str(dialog), speaker) for number, (dialog, speaker) in enumerate(members)]
    splits = complete_splits({"train": turns}, [], findings := Findings())
    assert sorted(int(turn.id) for own in splits.values() for turn in own) == [*range(len(turns))]
    for field in ("dialog", "speaker") if "by speaker" in findings.notes[0] else ("dialog",):
        names = [name for own in splits.values() for name in {getattr(turn, field) for turn in own} if name]
        assert len(names) == len({*names})
    assert sum(map(bool, splits.values())) == min(3, len({turn.dialog for turn in turns}))
    shuffled = complete_splits({"train": random.Random(0).sample(turns, len(turns))}, [], Findings())
    assert all({t.id for t in shuffled[split]} == {t.id for t in splits[split]} for split in SPLITS)


@given(
    st.dictionaries(
        st.sampled_from([*KALDI, "nbest.txt", "cost", "x.ctm"]), st.text("ab 1-.\n", max_size=16), min_size=1
    )
)
def test_any_kaldi_files_are_read_or_named(tmp_path_factory, files):
    write_files(folder := tmp_path_factory.mktemp("any"), files)
    try:
        assert import_turns(folder)
    except InputError as error:
        assert str(folder) in str(error)
