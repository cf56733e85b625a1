"""voicefix installed outside the checkout. Its dependencies are borrowed from the tests' environment."""

import json
import os
import subprocess
import sys
import sysconfig

import pytest
import soundfile
from helpers import RATE, ROOT, run, write_jsonl, write_text_corpus

from voicefix.simulate.voice import Speaker, speak


@pytest.fixture(scope="module", params=["wheel", "git"])
def voicefix(request, tmp_path_factory):
    if request.param == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    folder = tmp_path_factory.mktemp("installed here")
    pip, python = [sys.executable, "-m", "pip"], folder / "env/bin/python"
    with pytest.MonkeyPatch.context() as patch:
        # Nothing may lead back to the checkout.
        for name in ("PYTHONPATH", "VOICEFIX_ROOT", "VOICEFIX_ENV"):
            patch.delenv(name, raising=False)
        patch.setenv("PATH", os.pathsep.join(p for p in os.get_exec_path() if not p.startswith(str(ROOT))))
        source = f"git+{ROOT.as_uri()}"
        if request.param == "wheel":
            run([*pip, "wheel", "--no-deps", ROOT], folder)
            (source,) = folder.glob("*.whl")
        run([sys.executable, "-m", "venv", "--without-pip", "env"], folder)
        run([*pip, "--python", python, "install", "--no-deps", source], folder)
        (packages,) = folder.glob("env/lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        (packages / "kenlm.py").write_text("raise ModuleNotFoundError")  # pip does not install it
        yield folder / "env/bin/voicefix"


def test_resolve_needs_no_model(voicefix, tmp_path):
    write_jsonl(
        tmp_path / "turns.jsonl", [{"dialog": "d", "text": t} for t in ("set an alarm", "for seven am")]
    )
    last = run([voicefix, "resolve", "turns.jsonl"], tmp_path).stdout.splitlines()[-1]
    assert json.loads(last)["request"] == "set an alarm for seven am"


def test_run_works_in_the_current_folder(voicefix, tmp_path):
    write_text_corpus(tmp_path / "logs", (20, 10, 10))
    options = ["--skip-stages", "repair steer rescore", "--resolve-config", ROOT / "tests/quick_resolve"]
    run([voicefix, "run", "--corpus", "logs", "--corpus-dir", "logs", *options], tmp_path)
    assert "voicefix run --corpus logs" in (tmp_path / "exp/logs/report.html").read_text()
    assert (tmp_path / "exp/logs/model/model.json").is_file()
    assert not [*voicefix.parents[1].rglob(".venv")]
    usage = subprocess.check_output([voicefix, "run", "--help"], text=True)
    assert "--stop-stage" in usage


@pytest.mark.audio
def test_compare(voicefix, tmp_path):
    for name, slowness in (("first", 1.0), ("second", 1.3)):
        soundfile.write(
            tmp_path / f"{name}.wav", speak("call my sister", Speaker("ljspeech", 1.0), slowness), RATE
        )
    assert "more effortful" in run([voicefix, "compare", "first.wav", "second.wav"], tmp_path).stdout
