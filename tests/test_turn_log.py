import json

import lhotse
import pytest
import soundfile
from helpers import RATE, voice, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.audio import with_audio
from voicefix.corpus.manifests import read_turns, write_turns
from voicefix.corpus.turn import Turn, Word, previous_turns
from voicefix.corpus.turn_log import TurnLogReader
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
    return TurnLogReader().read({"train": path})["train"]


@given(st.lists(lines, max_size=5))
def test_a_log_survives_the_manifests(tmp_path_factory, records):
    folder = tmp_path_factory.getbasetemp() / "round_trip"
    write_jsonl(folder / "turns.jsonl", records)
    turns = read(folder / "turns.jsonl")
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
    write_jsonl(tmp_path / "clean", records)
    text = "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    (tmp_path / "windows").write_bytes(text.encode("utf-8-sig"))
    assert read(tmp_path / "windows") == read(tmp_path / "clean")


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
    (tmp_path / "log").write_text("\n".join(['{"dialog": "d", "id": "x", "text": "a", "start": 5}', *faults]))
    with pytest.raises(InputError) as error:
        read(tmp_path / "log")
    for number, (line, cause) in enumerate(
        zip(str(error.value).splitlines()[1:], faults.values(), strict=True), 2
    ):
        assert f"log:{number}: " in line and cause in line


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
