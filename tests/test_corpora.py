"""The public corpora's scripts, on stand-ins served from loopback, and on real copies if present."""

import io
import itertools
import json
import sys
import tarfile
import threading
import zipfile
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import soundfile
from helpers import RATE, ROOT, run, run_recipe, voice

from voicefix.corpus.download import locate_corpus, unpack
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.pairs import read_pairs
from voicefix.errors import InputError
from voicefix.repair.pairs import consecutive_pairs


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/cut":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Length", "100")
        self.end_headers()
        self.wfile.write(b"only the start")


@pytest.fixture
def server(tmp_path):
    """The address at which the folder `served` is served."""
    (tmp_path / "served").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served")) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}/"
        http.shutdown()


def write_tar(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def prepare_from(source, module, script, folder):
    """Run a corpus's script with its download address replaced."""
    code = (
        f"import sys; sys.path.insert(0, {str(ROOT / 'local')!r}); import {module}, {script};"
        f"{module}.SOURCE = {source!r}; sys.argv = [{script}.__file__, 'data'];"
        f"{script}.step.run({script}.build)"
    )
    return run([sys.executable, "-c", code], folder)


def wav_bytes(rate=RATE):
    file = io.BytesIO()
    soundfile.write(file, voice(120, 0.5), rate, format="WAV")
    return file.getvalue()


def dstc2_call(split):
    lists = {"asr-hyps": [{"asr-hyp": "Goodbye", "score": -1}, {"asr-hyp": "i'm noise done", "score": -2}]}
    turn = {"turn-index": 0, "output": {"transcript": "Hello"}, "input": {"live": lists, "batch": lists}}
    files = {
        "log.json": {"session-id": split, "caller-id": "c", "turns": [turn]},
        "label.json": {"turns": [{"turn-index": 0, "transcription": "sil good bye"}]},
    }
    flist = {f"scripts/config/dstc2_{split}.flist": f"day/{split}\n".encode()}
    return flist | {f"data/day/{split}/{name}": json.dumps(value).encode() for name, value in files.items()}


def test_dstc2_is_downloaded_and_normalised(server, tmp_path):
    write_tar(tmp_path / "served/dstc2_traindev.tar.gz", dstc2_call("train") | dstc2_call("dev"))
    write_tar(tmp_path / "served/dstc2_test.tar.gz", dstc2_call("test"))
    prepare_from(server, "dstc2", "prepare_dstc2", tmp_path)
    (turn,) = read_turns(tmp_path / "data/test")
    assert (turn.id, turn.prompt, turn.reference) == ("test-000", "Hello", "good bye")
    assert [entry.text for entry in turn.nbest] == ["good bye", "im done"]


def test_an4_is_downloaded_and_dev_has_its_own_speakers(server, tmp_path):
    ids = {"train": [f"an{n}-s{n % 5}-b" for n in range(10)], "test": ["an1-t-b"]}
    files = {f"an4/wav/{name}.wav": wav_bytes() for names in ids.values() for name in names}
    for split, names in ids.items():
        files[f"an4/etc/an4_{split}.transcription"] = "".join(f"<s> YES </s> ({n})\n" for n in names).encode()
    write_tar(tmp_path / "served/an4.tar.gz", files)
    prepare_from(server + "an4.tar.gz", "prepare_an4", "prepare_an4", tmp_path)
    train, dev = (read_turns(tmp_path / "data" / split) for split in ("train", "dev"))
    assert (len(train), len(dev), dev[0].reference, dev[0].audio.duration) == (8, 2, "yes", 0.5)
    assert not {turn.speaker for turn in train} & {turn.speaker for turn in dev}


def test_ravdess_is_downloaded_and_paired_in_the_official_layout(server, tmp_path):
    sound = wav_bytes(48000)
    with zipfile.ZipFile(tmp_path / "served/ravdess.zip", "w") as archive:
        for actor, *take in itertools.product(range(1, 25), range(1, 9), (1, 2), (1, 2), (1, 2)):
            name = "-".join(f"{number:02d}" for number in (3, 1, *take, actor))
            if take[:2] != [1, 2]:  # neutral has no strong take
                archive.writestr(f"Actor_{actor:02d}/{name}.wav", sound)
    prepare_from(server + "ravdess.zip", "prepare_ravdess", "prepare_ravdess", tmp_path)
    pairs = read_pairs(tmp_path / "data/test")
    assert (len(pairs), sum(pair.label for pair in pairs)) == (1344, 672)
    assert [(p.second, p.label, p.fold) for p in pairs if p.first == "03-01-05-01-02-01-23"] == [
        ("03-01-05-02-02-01-23", 1, 3),
        ("03-01-05-01-02-02-23", 0, 3),
    ]


@pytest.mark.parametrize(("name", "cause"), [("absent", "404"), ("cut", "closed after 14 of 100")])
def test_a_failed_download_is_named_and_not_kept(server, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        locate_corpus(None, tmp_path / "download", {"file": server + name})
    assert not (tmp_path / "download/file").exists()


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    write_tar(tmp_path / "bad.tar.gz", {"../outside": b"x"})
    with pytest.raises(InputError, match="outside"):
        unpack(tmp_path / "bad.tar.gz", tmp_path / "unpacked")
    assert not (tmp_path / "outside").exists()


def test_dstc2_gives_the_known_figures(public_corpus, tmp_path):
    run_recipe(tmp_path, "--corpus", "dstc2", "--corpus-dir", public_corpus("dstc2"))
    results = json.loads((tmp_path / "exp/dstc2/results.json").read_text())
    test = results["rescore"]["splits"]["test"]["slices"]["all"]
    assert test["turns"] == 9880
    assert [round(test["systems"][name]["wer"], 2) for name in ("first_pass", "oracle")] == [24.55, 17.01]
    assert test["systems"]["paper"]["werr"] >= 9 and test["systems"]["final"]["werr"] >= 18  # with few trees
    pairs = consecutive_pairs(read_turns(tmp_path / "data/dstc2/test"))
    assert Counter(pair.form for pair in pairs if pair.correction) == {"repeat": 407, "repair": 222}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("an4", ["--format", "kaldi"]),
        *(("dstc2", ["--lists", lists]) for lists in ("inline", "kaldi", "espnet")),
    ],
)
def test_an_exported_corpus_gives_the_same_manifests(public_corpus, tmp_path, name, options):
    run_recipe(tmp_path, "--corpus", name, "--corpus-dir", public_corpus(name), "--stop-stage", "0")
    run([ROOT / "utils/export_corpus.py", *options, f"data/{name}", "exported"], tmp_path)
    run_recipe(tmp_path, "--corpus", "own", "--corpus-dir", "exported", "--stop-stage", "0")
    built_in, own = (
        {path.relative_to(data): path.read_bytes() for path in data.glob("*/*")}
        for data in (tmp_path / "data" / name, tmp_path / "data/own")
    )
    assert built_in and [file for file in built_in if built_in[file] != own.get(file)] == []
