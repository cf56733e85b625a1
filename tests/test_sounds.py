"""Audio as corpora name it: odd files, pipes, and the word times beside them."""

import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from helpers import RATE, faults_of, import_turns, read_jsonl, run_recipe, steps_run, voice, write_files
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.audio import load_samples
from voicefix.corpus.turn import Turn, Word
from voicefix.corpus.word_times import write_textgrids
from voicefix.exporting.results import retimed

SOUND = voice(120, 2)


def need(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"{missing[0]} is not installed")


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    for name in ("a b.wav", "a.flac", "a.mp3"):
        soundfile.write(folder / name, SOUND, RATE)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        'sox "a b.wav" -t wav -r 16000 -b 16 -c 1 -',
        "flac -c -d -s a.flac",
        "/no/such/folder/ffmpeg -loglevel error -i a.flac -f wav -ar 16000 pipe:1 2>/dev/null",
        "flac -cds a.flac | sox -t wav - -t wav - speed 1.0 | ffmpeg -i - -f wav -",
    ],
)
def test_a_plain_pipe_gives_the_audio(corpus, command):
    need("sox", "flac", "ffmpeg")
    write_files(corpus, {"wav.scp": f"a {command} |"})
    assert load_samples(import_turns(corpus)["a"].audio) == pytest.approx(SOUND, abs=1e-3)


def test_sph2pipe_may_lie_in_a_kaldi_checkout_but_not_in_the_corpus(corpus):
    for folder in (corpus.parent / "tools", corpus):
        write_files(folder, {"sph2pipe": '#!/bin/sh\ncat "$6"'})  # stands in for it
        (folder / "sph2pipe").chmod(0o755)
    write_files(corpus, {"wav.scp": "a ../tools/sph2pipe -f wav -p -c 1 a.flac |"})
    assert import_turns(corpus)["a"].audio.duration == 2
    if not shutil.which("sph2pipe"):
        write_files(corpus, {"wav.scp": "a ./sph2pipe -f wav -p -c 1 a.flac |"})
        assert "sph2pipe is not installed" in faults_of(corpus)


@pytest.mark.parametrize(
    "command",
    [
        "touch made.wav",
        "sox a.flac -t wav - ; touch made.wav",
        "sox a.flac -t wav - > made.wav",
        "sox '|touch made.wav' -t wav -",
        "sox a.flac made.wav noiseprof -",
        "sox a.flac -t wav - noiseprof made.wav",
        "flac -d a.flac -o made.wav",
        "ffmpeg -i a.flac made.wav -f wav -",
        "ffmpeg -f lavfi -i anullsrc=r=8000.0 -t 1 -f wav -",
        "sph2pipe -f wav a.sph made.wav",
    ],
)
def test_any_other_command_needs_consent(corpus, command):
    write_files(corpus, {"wav.scp": f"a {command} |"})
    assert "--allow-commands true" in faults_of(corpus)
    assert not (corpus / "made.wav").exists()


def test_with_consent_it_runs_and_a_failure_is_named(corpus):
    write_files(corpus, {"wav.scp": "a cat a.flac |"})
    assert import_turns(corpus, allow_commands=True)["a"].audio.duration == 2
    write_files(corpus, {"wav.scp": "a cat a.flac |\nb cat gone.wav | cat |"})
    fault = faults_of(corpus, allow_commands=True)
    assert "wav.scp:2: `cat gone.wav | cat` failed" in fault and "No such file" in fault


def test_a_streamed_wav_has_its_true_length(corpus):
    whole = (corpus / "a b.wav").read_bytes()
    (corpus / "zero.wav").write_bytes(whole[:4] + bytes(4) + whole[8:40] + bytes(4) + whole[44:])
    write_files(corpus, {"wav.scp": "a zero.wav"})
    assert load_samples(import_turns(corpus)["a"].audio) == pytest.approx(SOUND, abs=1e-3)


def test_a_segment_may_end_just_past_an_mp3(corpus):
    write_files(corpus, {"wav.scp": "r a.mp3", "segments": "a r 1 2.05"})
    assert load_samples(import_turns(corpus)["a"].audio) == pytest.approx(SOUND[RATE:], abs=0.03)


def test_an_mp3_without_a_length_header_has_its_true_length(corpus):
    need("ffmpeg")
    soundfile.write(corpus / "b.wav", np.r_[np.zeros(RATE), SOUND], RATE)
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", "b.wav", "-q:a", "2", "-write_xing", "0", "b.mp3"],
        cwd=corpus,
        check=True,
    )
    write_files(corpus, {"wav.scp": "a b.mp3"})
    assert len(load_samples(import_turns(corpus)["a"].audio)) == pytest.approx(3 * RATE, abs=0.15 * RATE)


@pytest.fixture
def timed(tmp_path):
    """Two turns late in a recording, the second of which is higher."""
    folder = tmp_path / "timed/test"
    files = {
        "wav.scp": "call call.wav",
        "segments": ["a call 30 32", "b call 33 35"],
        "text": ["a at 7:30", "b at 7:30"],
        "utt2dialog": ["a d", "b d"],
        "nbest.txt": ["a-1 at eleven thirty", "b-1 at seven thirty"],
    }
    write_files(folder, files)
    soundfile.write(folder / "call.wav", np.r_[np.zeros(30 * RATE), voice(120, 3), voice(200, 2)], RATE)
    return folder


def spans(turn):
    return [(word.text, word.start, word.end) for word in turn.words]


@pytest.mark.parametrize("form", ["by recording", "by turn", "TextGrid"])
def test_given_times_point_at_the_words(timed, form):
    name, offset = ("a", 0) if form == "by turn" else ("call", 30)
    if form == "TextGrid":
        words = (Word("At", 0.2, 0.4), Word("sp", 0.4, 0.5), Word("7:30", 0.5, 1.6))
        audio = import_turns(timed)["a"].audio
        write_textgrids(
            timed / "grids", [Turn("call", "", audio=audio, words=words, phones=(Word("AE1", 0.2, 0.3),))]
        )
    else:
        write_files(
            timed,
            {
                "x.ctm": [
                    ";; a comment",
                    f"{name} A {offset + 0.5} 1.1 7:30 0.9",
                    f"{name} A {offset + 0.2} 0.2 At",
                ]
            },
        )
    first, second = import_turns(timed).values()
    assert spans(first) == [("at", 0.2, 0.4), ("seven", 0.5, 1.0), ("thirty", 1.0, 1.6)]
    assert first.phones == ((Word("AE", 0.2, 0.3),) if form == "TextGrid" else None)
    assert second.words == () and import_turns(timed, alignments=False)["a"].words is None


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"ctm": "call 1 30.5 word"}, "ctm:1: expected a recording"),
        ({"ctm": "call 1 3050 20 word"}, "past the end of the audio"),
        ({"one.ctm": "call 1 30.5 1 yes", "two.ctm": "call 1 30.5 1 no"}, "different words"),
        ({"a.TextGrid": "not one"}, "not a TextGrid"),
    ],
)
def test_bad_times_are_named(timed, files, fault):
    write_files(timed, files)
    assert fault in faults_of(timed)


@pytest.mark.parametrize(("word", "aligned_to"), [("eleven", "hypothesis"), ("seven", "reference")])
def test_given_lists_and_times_need_no_recogniser(timed, tmp_path, word, aligned_to):
    said = [(30.2, "at"), (30.6, word), (31, "thirty"), (33.2, "at"), (33.6, "seven"), (34, "thirty")]
    write_files(timed, {"ctm": [f"call 1 {start} 0.4 {text}" for start, text in said]})
    options = ["--corpus", "timed", "--corpus-dir", "timed", "--aligner", "no such model"]
    assert "posteriors" not in steps_run(run_recipe(tmp_path, *options))
    exp = tmp_path / "exp/timed"
    assert (exp / "align/aligned_to").read_text().strip() == aligned_to
    assert [row["f0"] for row in read_jsonl(exp / "prosody/test/words.jsonl")] == pytest.approx(
        [120] * 3 + [200] * 3, abs=2
    )
    assert (exp / "export/test/ctm").read_text().splitlines()[1].startswith("call 1 30.600 0.400 eleven")
    assert (exp / "export/test/hyp.trn").read_text() == "at eleven thirty (a)\nat seven thirty (b)\n"
    assert [own.reference for own in import_turns(exp / "export", alignments=False).values()] == [
        "at eleven thirty",
        "at seven thirty",
    ]


@given(*[st.lists(st.sampled_from("abc"), max_size=6)] * 2)
def test_exported_words_are_in_order_and_keep_their_times(heard, chosen):
    timed = tuple(Word(text, place + 0.25, place + 1) for place, text in enumerate(heard))
    words = retimed(Turn("", "", start=2, end=9, words=timed), chosen)
    times = [0, *(time for word in words for time in (word.start, word.end)), 7]
    assert [word.text for word in words] == chosen and times == sorted(times)
    assert heard != chosen or words == timed
