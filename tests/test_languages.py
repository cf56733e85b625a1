"""Other conventions, and other languages than English."""

import json

import pytest
import soundfile
from helpers import (
    RATE,
    faults_of,
    import_corpus,
    import_turns,
    run_recipe,
    text_dialogs,
    voice,
    write_files,
    write_jsonl,
)
from hypothesis import given
from hypothesis import strategies as st

from voicefix import language
from voicefix.corpus.conventions import Conventions
from voicefix.corpus.kaldi import read_text
from voicefix.phonetics.confusions import sound_of
from voicefix.repair.cues import read_cues
from voicefix.resolve.resolver import Resolver
from voicefix.shipped import ENGLISH

GERMAN = "Wecke mich morgen früh um 7:30 Uhr und überweise danach 1.200 € für die Straße, 2 mal"
IN_GERMAN = {
    "call": "rufe",
    "text": "schreibe",
    "find": "suche",
    "my": "meine",
    "the": "die",
    "mom": "mütter",
    "bank": "bänke",
}


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    language.use(language.PLAIN_ENGLISH)


@pytest.mark.parametrize(
    ("settings", "written", "spoken"),
    [
        ("", GERMAN, "wecke mich morgen früh um 7:30 uhr und überweise danach 1.200 € für die straße 2 mal"),
        (
            "",
            "Llama a mi madre por favor a las 7 de la noche",
            "llama a mi madre por favor a las 7 de la noche",
        ),
        ("{language: de, spell_numbers: true}", "21 oder 3,5", "einundzwanzig oder 3,5"),
        ("language: tr", "IŞIK İyi", "ışık iyi"),
        ("language: zh-CN", "打开WiFi，好吗？", "打 开 wifi 好 吗"),
        ("language: th", "น้ำ", "น้ำ"),
        ("spell_numbers: false", "Pay $5 at 7:30!", "pay $ 5 at 7:30"),
        (
            "{keep: '-', apostrophes: false, words: {ok: okay, uh: ''}}",
            "Uh, OK: don't e-mail 2",
            "okay dont e-mail two",
        ),
        ("verbatim: true", " Call  <unk> 7! ", "Call <unk> 7!"),
    ],
)
def test_references_and_hypotheses_follow_the_settings(tmp_path, settings, written, spoken):
    write_jsonl(tmp_path / "turns.jsonl", [{"dialog": "d", "text": written, "reference": written}])
    if settings:
        write_files(tmp_path, {"language.yaml": settings})
    (turn,) = import_turns(tmp_path).values()
    assert turn.best == turn.reference == spoken


@given(st.text(max_size=20) | st.text("12:.,€ aİI'厨", max_size=12), st.sampled_from(["de", "tr", "zh"]))
def test_normalising_twice_changes_nothing(text, code):
    normalise = Conventions(code, spell_numbers=False).normalise
    assert normalise(normalise(text)) == normalise(text)


def test_english_full_of_names_is_still_english(tmp_path):
    write_jsonl(
        tmp_path / "turns.jsonl", [{"dialog": "d", "text": f"call zxq{name} vvk"} for name in "abcde"]
    )
    assert import_corpus(tmp_path).conventions == Conventions()


def test_a_lexicon_and_cues_replace_the_english_ones(tmp_path):
    settings = (
        "{language: de, lexicon: lexicon.txt, denials: [Nein], openers: [ich sagte], contrasts: [nicht]}"
    )
    write_files(tmp_path, {"language.yaml": settings, "lexicon.txt": ["Rad 1.0 r a: t", "Rat r a: t"]})
    write_jsonl(tmp_path / "turns.jsonl", [{"dialog": "d", "text": "a"}])
    assert sound_of("rad") != sound_of("rat") and sound_of("knight") == sound_of("night")
    language.use(import_corpus(tmp_path).language)
    assert sound_of("rad") == sound_of("rat") and len(sound_of("rat")) == 3 and sound_of("knight") == "knight"
    assert [tuple(own) for own in read_cues("nein ich sagte rad nicht rat")[1:]] == [
        *(("rad nicht rat", "said", ""), ("rad", "contrast", "rat"))
    ]


def test_english_models_are_not_used_on_another_language(tmp_path):
    write_jsonl(tmp_path / "de/turns.jsonl", [{"dialog": "d", "audio": "a.wav", "reference": GERMAN}])
    soundfile.write(tmp_path / "de/a.wav", voice(120, 1), RATE)
    assert (
        "name a CTC model for its language with --asr"
        in run_recipe(tmp_path, "--corpus", "de", "--corpus-dir", "de", ok=False).stderr
    )
    assert "the model is for the language en" in faults_of(tmp_path / "de", model=ENGLISH)


def test_another_languages_model_answers_as_its_recipe_did(tmp_path):
    def in_german(text):
        return " ".join(IN_GERMAN.get(word, word) for word in text.split()) + " 7"

    lines = [
        turn
        | {
            "reference": in_german(turn["reference"]),
            "nbest": [[in_german(e["text"]), e["score"]] for e in turn["nbest"]],
        }
        for turn in text_dialogs("", 70)
    ]
    write_jsonl(tmp_path / "de/turns.jsonl", lines)
    run_recipe(tmp_path, "--corpus", "de", "--corpus-dir", "de", "--language", "de", resolve=True)
    exp = tmp_path / "exp/de"
    texts, resolver, english = read_text(exp / "rescore/final/test/text"), Resolver(exp / "model"), Resolver()
    assert texts != read_text(exp / "decode/test/text") and all(
        text.endswith(" 7") for text in texts.values()
    )
    for line in (line for line in lines if line["id"] in texts):
        fields = {name: line[name] for name in ("nbest", "start", "end")}
        assert resolver(line["dialog"], **fields).text == texts[line["id"]]
        assert english("other", "at 7").text == "at seven"
    assert "divided by speaker" in json.loads((exp / "results.json").read_text())["corpus_notes"][0]
