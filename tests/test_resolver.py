"""The shipped model, through the Python interface and `voicefix resolve`."""

import gzip
import json
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.turn import MOST_WORDS
from voicefix.errors import InputError
from voicefix.resolve.resolver import Resolver
from voicefix.resolve.stream import LONGEST_LINE
from voicefix.shipped import ENGLISH

COMMAND = [sys.executable, "-m", "voicefix", "resolve"]
LINES = [{"dialog": "a", "text": "Book the café"}, {"dialog": "a", "text": "for tomorrow"}]
CLEAN = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in LINES)


@pytest.fixture(scope="module")
def resolver():
    return Resolver()


def play(resolver, *texts):
    resolver.forget("d")
    return [resolver("d", text) for text in texts]


def resolve(*arguments, stdin=b""):
    result = subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, cwd=ROOT)
    assert b"Traceback" not in result.stderr
    return [*map(json.loads, result.stdout.splitlines())], result.stderr.decode(), result.returncode


@pytest.mark.parametrize(
    ("first", "second", "relation", "request_"),
    [
        ("take me to san jose", "costa rica", "steer", "take me to san jose costa rica"),
        ("call uncle of r", "no i said levar", "repair", "call uncle levar"),
        ("call my zillah", "call mazilla", "repeat", "call mazilla"),
        ("call mom", "what time is it", "new", "what time is it"),
        ("set an alarm", "set an alarm for seven", "repeat", "set an alarm for seven"),
        ("play some jazz", "thanks", "new", "thanks"),
    ],
)
def test_each_relation(resolver, first, second, relation, request_):
    opening, answer = play(resolver, first, second)
    assert (opening.relation, opening.request, opening.confidence) == ("new", first, 1)
    assert (answer.text, answer.relation, answer.request) == (second, relation, request_)


@pytest.mark.parametrize(
    ("first", "second", "request_"),
    [
        ("wake me at", "at seven", "wake me at seven"),
        ("take me to the", "the airport", "take me to the airport"),
    ],
)
def test_words_after_an_overlap_are_kept(resolver, first, second, request_):
    assert play(resolver, first, second)[-1].request == request_


def test_a_steer_and_then_a_repair_across_silence(resolver):
    answers = play(resolver, "what's the weather", "in austin", "", "no i said boston")
    assert [answer.relation for answer in answers] == ["new", "steer", "new", "repair"]
    assert answers[-1].request == "what's the weather in boston"


def test_dialogs_are_kept_apart_and_old_ones_forgotten():
    resolver = Resolver(most_dialogs=2)
    resolver("a", "set an alarm", start=0, end=1)
    resolver("b", "what's the weather")
    assert resolver("a", "for seven am", start=2, end=3).request == "set an alarm for seven am"
    resolver("c", "play some jazz")
    assert resolver("a", "tomorrow", start=400, end=401).request == "tomorrow"
    assert resolver("b", "in boston").request == "in boston"


def test_a_refused_turn_leaves_its_dialog_as_it_was(resolver):
    resolver.forget("d")
    resolver("d", "set an alarm", start=5)
    for fields in (
        {"text": "x", "start": 1},
        {},
        {"text": "a " * (MOST_WORDS + 1)},
        {"audio": "nowhere.wav"},
    ):
        with pytest.raises(InputError):
            resolver("d", **fields)
    answer = resolver("d", nbest=[("for heaven am", -2), ("for seven am", -1)])
    assert (answer.id, answer.request) == ("d-002", "set an alarm for seven am")


words = st.lists(
    st.sampled_from(["no", "i", "said", "call", "tom", "a", "b", "not", "é", "東京"]), max_size=6
)


@given(st.lists(st.text(max_size=20) | words.map(" ".join), min_size=1, max_size=4))
def test_any_dialog_gets_answers(resolver, texts):
    for answer in play(resolver, *texts):
        assert 0 <= answer.confidence <= 1 and bool(answer.request) == bool(answer.text)
        assert answer.relation != "new" or answer.request == answer.text


def test_files_as_people_save_them_give_the_same_answers(tmp_path):
    expected, _, status = resolve(stdin=CLEAN.encode())
    assert status == 0 and expected[1]["request"] == "book the café for tomorrow"
    assert [*expected[1]] == ["id", "dialog", "text", "relation", "request", "confidence"]
    for name, content in {
        "windows.jsonl": CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        "mac.jsonl": CLEAN.replace("\n", "\r").rstrip().encode(),
        "packed.jsonl.gz": gzip.compress(CLEAN.encode()),
    }.items():
        (tmp_path / name).write_bytes(content)
        assert resolve(tmp_path / name) == (expected, "", 0)


def test_bad_lines_are_named_and_the_stream_goes_on():
    first, last = CLEAN.encode().splitlines(keepends=True)
    bad = {
        b"{oops\n": "Invalid JSON",
        b'{"text": "hello"}\n': "dialog: Field required",
        b'{"dialog": "a"}\n': "a turn needs one of",
        b'{"dialog": "a", "text": "caf\xe9"}\n': "not UTF-8",
        b"x" * (3 * LONGEST_LINE) + b"\n": "the line has more than",
    }
    answers, errors, status = resolve(stdin=b"".join([first, *bad, last]))
    assert status == 1 and [answer["relation"] for answer in answers] == ["new", "steer"]
    for number, cause in enumerate(bad.values(), 2):
        assert f"standard input:{number}: {cause}" in errors


def test_each_answer_comes_before_the_next_line_and_needs_no_torch(monkeypatch, tmp_path):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(COMMAND, cwd=ROOT, stderr=log, **pipes) as process,
    ):
        for line in CLEAN.encode().splitlines(keepends=True):
            process.stdin.write(line)
            answer = json.loads(process.stdout.readline())
    assert answer["relation"] == "steer"
    imported = {line.rpartition("|")[2].strip() for line in (tmp_path / "log").read_text().splitlines()}
    assert "lightgbm" in imported and not imported & {"torch", "lhotse", "sklearn.base"}


def test_a_damaged_or_later_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no model\.json"):
        Resolver(tmp_path)
    shutil.copytree(ENGLISH, tmp_path, dirs_exist_ok=True)
    (tmp_path / "repair/gate.txt").write_bytes((ENGLISH / "repair/gate.txt").read_bytes()[:9000])
    with pytest.raises(InputError, match=r"gate\.txt is missing or has changed"):
        Resolver(tmp_path)
    (tmp_path / "model.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="upgrade voicefix"):
        Resolver(tmp_path)


def test_the_shipped_model_is_small():
    assert sum(path.stat().st_size for path in ENGLISH.rglob("*") if path.is_file()) <= 15e6
