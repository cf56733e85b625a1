import json
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch

from voicefix.corpus.audio import AudioFolder
from voicefix.errors import InputError
from voicefix.importing.corpus import Choices, read_corpus
from voicefix.importing.layout import find_layout

ROOT = Path(__file__).resolve().parents[1]
RATE = 16000
MARKUP = "</script><img/src=x/onerror=alert(1)>"  # has to stay text wherever it is shown

NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
DEVICES = ["cpu", pytest.param("cuda", marks=NO_GPU)]

SENTENCES = [f"{verb} {name}" for verb in ("call", "text", "find") for name in ("tom", "my mom", "the bank")]
CONFUSIONS = {"call": "fall", "text": "next", "find": "fine", "tom": "dom", "mom": "mum", "bank": "back"}


def run(command, folder, ok=True):
    result = subprocess.run([str(part) for part in command], cwd=folder, capture_output=True, text=True)
    assert (result.returncode == 0) == ok, result.stderr
    assert "Traceback" not in result.stderr
    return result


def run_recipe(folder, *options, ok=True, **tasks):
    return run(recipe_command(*options, **tasks), folder, ok)


def recipe_command(*options, repair=False, steer=False, resolve=False):
    """The tasks run with small settings, and the slowest only for the tests that ask for them."""
    wanted = {"repair": repair, "steer": steer, "resolve": resolve}
    settings = [
        part for name in (*wanted, "rescore") for part in (f"--{name}-config", ROOT / f"tests/quick_{name}")
    ]
    skipped = " ".join(name for name in wanted if not wanted[name])
    return [ROOT / "run.sh", *settings, "--skip-stages", skipped, *options]


def steps_run(result):
    """The names of the folders that a run built."""
    return [
        Path(line.split(":")[0].strip()).name for line in result.stderr.splitlines() if ": done in" in line
    ]


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_jsonl(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def write_files(folder, files):
    """Each file's content is a text, or a list of lines."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else "\n".join(content) + "\n")


def import_corpus(path, **choices):
    piped = Path(path).parent / "piped"
    return read_corpus(find_layout(path), Choices(**choices), AudioFolder(piped, piped))


def import_turns(path, **choices):
    """By id, over all splits."""
    return {turn.id: turn for turns in import_corpus(path, **choices).splits.values() for turn in turns}


def faults_of(path, **choices):
    with pytest.raises(InputError) as error:
        import_corpus(path, **choices)
    return str(error.value)


def text_dialogs(split, count):
    """Turns whose first hypothesis is often wrong, in a way that a language model can mend."""
    draw = random.Random(split)
    for dialog in range(count):
        reference, clock = draw.choice(SENTENCES), 0.0
        for number in range(4):
            reference = reference if draw.random() < 0.4 else draw.choice(SENTENCES)
            words = reference.split()
            wrong = [
                [*words[:i], CONFUSIONS[w], *words[i + 1 :]] for i, w in enumerate(words) if w in CONFUSIONS
            ]
            texts = [reference, *map(" ".join, wrong)]
            start, clock = clock + 2, clock + 3 + draw.random()
            yield {
                "dialog": f"{split}{dialog}",
                "id": f"{split}{dialog}-{number}",
                "speaker": f"speaker{dialog % 12}",
                "start": start,
                "end": clock,
                "nbest": [{"text": text, "score": draw.gauss(text == reference, 1)} for text in texts],
                "reference": reference,
            }


def write_text_corpus(folder, dialogs=(60, 20, 20)):
    for split, count in zip(("train", "dev", "test"), dialogs, strict=True):
        write_jsonl(folder / split / "turns.jsonl", text_dialogs(split, count))


def voice(f0, seconds, gain=0.1):
    """A buzz with harmonics up to 4 kHz. `f0` is in Hz: a number, or a function of time."""
    time = np.arange(round(seconds * RATE)) / RATE
    pitch = f0(time) if callable(f0) else np.full(len(time), float(f0))
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    buzz = sum(np.sin(k * phase) / k for k in range(1, int(4000 / pitch.max())))
    return (gain * buzz).astype(np.float32)
