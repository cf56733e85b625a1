import json

import lhotse
import pytest
import soundfile
from helpers import RATE, faults_of, import_corpus, import_turns, voice, write_files, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.audio import with_audio
from voicefix.corpus.manifests import read_turns, write_turns
from voicefix.corpus.turn import Turn, Word, previous_turns
from voicefix.errors import InputError

times = st.floats(0, 1e6)
hypotheses = st.fixed_dictionaries({"text": st.text(max_size=12), "score": st.floats(-1e6, 1e6)})
lines = st.fixed_dictionaries(
    {"dialog": st.sampled_from("abc"), "nbest": st.lists(hypotheses, max_size=4)},
    optional={"prompt": st.text(max_size=9), "reference": st.text(max_size=9), "end": times},
)
json_values = st.recursive(
    st.none() | st.floats() | st.text(max_size=5), lambda inner: st.lists(inner, max_size=2)
)


def read(path):
    """As a whole split."""
    return import_corpus(path, language="en").splits["test"]


@given(st.lists(lines, min_size=1, max_size=5))
def test_a_log_survives_the_manifests(tmp_path_factory, records):
    folder = tmp_path_factory.getbasetemp() / "round_trip"
    write_jsonl(folder / "in/test.jsonl", records)
    turns = read(folder / "in")
    write_turns(folder, turns)
    assert read_turns(folder) == turns
    assert len(turns) == len(records)
    for turn in turns:
        assert len({entry.text for entry in turn.nbest}) == len(turn.nbest)
        assert [entry.score for entry in turn.nbest] == sorted((e.score for e in turn.nbest), reverse=True)


@given(st.dictionaries(st.sampled_from(["dialog", "id", "text", "nbest", "start", "end"]), json_values))
def test_any_line_is_read_or_named(tmp_path_factory, record):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    write_jsonl(path, [record])
    try:
        assert len(read(path)) == 1
    except InputError as error:
        assert "any.jsonl:1: " in str(error)


def test_a_file_saved_on_windows_reads_alike(tmp_path):
    records = [{"dialog": 1, "text": "Café"}, {"dialog": 1, "text": "yes"}]
    write_jsonl(tmp_path / "clean.jsonl", records)
    text = "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    (tmp_path / "windows.jsonl").write_bytes(text.encode("utf-8-sig"))
    assert read(tmp_path / "windows.jsonl") == read(tmp_path / "clean.jsonl")


def test_all_faults_are_listed_with_their_lines(tmp_path):
    faults = {
        '{"dialog": "d", "id": "x", "text": "again"}': "already used",
        "not json": "Invalid JSON",
        '{"dialog": "d", "nbest": [{"text": "a", "score": NaN}]}': "finite number",
        '{"dialog": "d", "reference": "no input"}': "needs one of",
        '{"dialog": "d", "audio": "gone.wav"}': "no audio file",
        '{"dialog": "d", "text": "early", "start": 1}': "before the one above",
        json.dumps({"dialog": "d", "text": "a " * 10000}): "limit is 500",
    }
    (tmp_path / "log.jsonl").write_text(
        "\n".join(['{"dialog": "d", "id": "x", "text": "a", "start": 5}', *faults])
    )
    with pytest.raises(InputError) as error:
        read(tmp_path / "log.jsonl")
    for number, (line, cause) in enumerate(
        zip(str(error.value).splitlines()[1:], faults.values(), strict=True), 2
    ):
        assert f"log.jsonl:{number}: " in line and cause in line


def test_a_line_past_the_limit_is_refused(tmp_path):
    write_files(tmp_path, {"turns.jsonl": ["", "x" * 17_000_000]})
    assert "turns.jsonl:2: the line is longer than the limit" in faults_of(tmp_path)


@pytest.mark.parametrize(
    ("fields", "scores"),
    [
        ({"nbest": ["Call mom", "call tom"]}, [0, 0]),
        ({"nbest": [["call tom", -2], ["call mom", -1]]}, [-1, -2]),
        ({"hyps": [["CALL", "MOM"], ["CALL", "TOM"]]}, [0, 0]),
        ({"hyp": ["CALL", "MOM"]}, [0]),
        (
            {
                "nbest": [
                    {"words": ["call", "tom"], "am_score": -1, "lm_score": -4},
                    {"hyp": "call mom", "am_score": -2, "lm_score": -1},
                ]
            },
            [-3, -5],
        ),
        (
            {
                "nbest": [
                    {"text": " Call Tom.", "avg_logprob": -0.9, "tokens": [1]},
                    {"text": "<|0.00|> Call mom!", "avg_logprob": -0.1},
                ]
            },
            [-0.1, -0.9],
        ),
        ({"segments": [{"text": " Call", "avg_logprob": -0.3}, {"text": " mom."}]}, [0]),
    ],
)
def test_icefalls_and_whispers_hypotheses(tmp_path, fields, scores):
    write_jsonl(tmp_path / "turns.jsonl", [{"dialog": "d", "cut_id": "a", "ref": ["CALL", "MOM"], **fields}])
    turn = import_turns(tmp_path)["a"]
    assert (turn.best, turn.reference, [entry.score for entry in turn.nbest]) == (
        "call mom",
        "call mom",
        scores,
    )


def test_a_misspelled_field_is_named(tmp_path):
    write_jsonl(tmp_path / "turns.jsonl", [{"dialog": "d", "text": "a", "refrence": "a"}])
    assert "not read: refrence" in import_corpus(tmp_path).notes[0]


SHEET = [
    {"dialog": "7", "start": 1.5, "text": 'Say "hi", Zoë', "reference": "=1+1"},
    {"dialog": "7", "start": 2.25, "nbest": [{"text": "yes", "score": -1}]},
    {"dialog": "8", "text": "", "reference": "[silence]"},
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "turns.csv",
            'dialog,start,text,reference,nbest\n7,1.5,"Say ""hi"", Zoë",=1+1,\n'
            '7,2.25,,,"[{""text"": ""yes"", ""score"": -1}]"\n8,,,[silence],',
        ),
        (
            "Turns.CSV",
            "\ufeffsep=;\r\nOur calls;;\r\n Dialog;Start;Text;Reference;NBest\r\n"
            '7;1,5;"Say ""hi"",\nZoë";=1+1\r\n;;;\r\n'
            "7;2,25;;;[{'text': 'yes', 'score': -1}]\r\n8;;;[silence]",
        ),
        (
            "turns.tsv",
            '\tdialog\tstart\ttext\treference\tnbest\n0\t7\t1.5\tSay "hi", Zoë\t=1+1\n'
            '1\t7\t2.25\t\t\t[["yes", -1]]\n2\t8\t\t\t[silence]',
        ),
    ],
)
def test_a_spreadsheet_reads_as_the_log_does(tmp_path, name, text):
    write_jsonl(tmp_path / "log/turns.jsonl", SHEET)
    write_files(tmp_path / "sheet", {name: text})
    assert import_turns(tmp_path / "sheet") == import_turns(tmp_path / "log")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("call,text\n1,a", ":1: there is no header row"),
        ("dialog,text,text\n1,a,b", ":1: there are two columns"),
        ("dialog,text\n1,a\n1,yes, please", ":3: the row has more cells"),
        ('dialog,text\n1,"a\n1,b', ":2: a quote is out of place"),
        ('dialog,text,start\n1,a,"1,234"', ":2: start: the comma"),
        ("dialog,text,end\n1,a,2\nTotal,,2", ":3: a turn needs one of"),
        ("dialog,nbest\n1,a b", ":2: nbest: expected a JSON list"),
    ],
)
def test_an_ambiguous_spreadsheet_is_named(tmp_path, text, fault):
    write_files(tmp_path, {"turns.csv": text})
    assert f"turns.csv{fault}" in faults_of(tmp_path)


def test_a_long_recording_is_refused(tmp_path):
    soundfile.write(tmp_path / "long.wav", [0.0] * 61 * 8000, 8000)
    with pytest.raises(InputError, match="limit is 60 s"):
        with_audio(Turn("a", "a"), tmp_path / "long.wav")


def test_lhotse_reads_the_manifests(tmp_path):
    soundfile.write(tmp_path / "a.wav", voice(120, 1), RATE)
    turn = Turn("a", "d", "s", prompt="Yes?", words=(Word("hi", 0.2, 0.7),), reference="hi")
    write_turns(tmp_path, [with_audio(turn, tmp_path / "a.wav")])
    manifests = [
        lhotse.load_manifest(tmp_path / f"{name}.jsonl.gz") for name in ("recordings", "supervisions")
    ]
    lhotse.validate_recordings_and_supervisions(*manifests, read_data=True)
    (supervision,) = manifests[1]
    assert (supervision.text, supervision.dialog, supervision.prompt) == ("hi", "d", "Yes?")
    assert supervision.alignment["word"][0].end == pytest.approx(0.7)


def test_the_previous_turn_is_of_the_same_dialog_and_recent():
    turns = [
        Turn("a1", "a", end=10),
        Turn("b1", "b"),
        Turn("a2", "a", start=310, end=311),
        Turn("a3", "a", start=612),
    ]
    assert [turn and turn.id for turn in previous_turns(turns)] == [None, None, "a1", None]
