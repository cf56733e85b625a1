"""Rescoring with every source of candidates, on a corpus whose lists often lack the transcript."""

import json
import math
import random
import shutil
import sys
from dataclasses import replace

import pytest
from helpers import CONFUSIONS, ROOT, read_jsonl, run, run_recipe, write_jsonl

from voicefix.corpus.detections import read_detected_turns
from voicefix.corpus.kaldi import read_text
from voicefix.corpus.query import Query, queries_of
from voicefix.corpus.text import normalise
from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.corrector.model import Correction
from voicefix.errors import InputError
from voicefix.rescore.groups import GROUPS
from voicefix.rescore.names import read_names
from voicefix.rescore.rescorer import Rescorer
from voicefix.rescore.sheet import Models
from voicefix.rescore.systems import Table

HALVES = [onset + rhyme for onset in "bdfgklmprstv" for rhyme in ("alo", "enda", "ira", "ovan", "uska")]
NAMES = [first + second for first in HALVES for second in HALVES]
random.Random(0).shuffle(NAMES)
NAMES_OF = {"train": NAMES[:400], "dev": NAMES[400:550], "test": NAMES[550:700]}
PROMPTS = {"tom": "Which friend?", "my mom": "Which relative?", "the bank": "Which business?"}
OPTIONS = ("--corpus", "logs", "--corpus-dir", "logs", "--rescore-config", "conf", "--names", "names.txt")


def dialogs(split, count):
    """Each rare name is said once, in one split."""
    draw, names = random.Random(split), iter(NAMES_OF[split])
    for dialog in range(count):
        for number in range(4):
            whom = next(names) if draw.random() < 0.4 else draw.choice([*PROMPTS])
            words = f"{draw.choice(['call', 'text', 'find'])} {whom}".split()
            heard = [
                [CONFUSIONS.get(w, w[:-1] + "y") if draw.random() < 0.3 else w for w in words] for _ in "ab"
            ]
            yield {
                "dialog": f"{split}{dialog}",
                "id": f"{split}{dialog}-{number}",
                "speaker": f"speaker{dialog % (12 if split == 'train' else 15)}",
                "start": 5.0 * number,
                "end": 5.0 * number + len(words) / 2 + draw.random(),
                "prompt": PROMPTS.get(whom, "Who?"),
                "nbest": [{"text": " ".join(own), "score": -place} for place, own in enumerate(heard)],
                "reference": " ".join(words),
            }


def write_inputs(work):
    for split, count in (("train", 100), ("dev", 30), ("test", 30)):
        write_jsonl(work / "logs" / split / "turns.jsonl", dialogs(split, count))
    (work / "names.txt").write_text("".join(f"{name.title()}\n" for name in NAMES[:700]))
    shutil.copytree(ROOT / "tests/quick_rescore", work / "conf")
    settings = (work / "conf/corrector.yaml").read_text()
    (work / "conf/corrector.yaml").write_text(settings.replace("members: 0", "members: 2"))


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("candidates")
    write_inputs(work)
    run_recipe(work, *OPTIONS)
    return work


def scores_of(work):
    return json.loads((work / "exp/logs/results.json").read_text())["rescore"]


def turns_of(work):
    exp = work / "exp/logs"
    return read_detected_turns(work / "data/logs", exp / "decode", exp / "hyperarticulation", "test")


def test_new_candidates_beat_a_perfect_reranker(work):
    scores = scores_of(work)
    assert [*scores["skipped"]] == ["hyperarticulation", "acoustic", "lattice"]
    assert [*scores["systems"]][1:-3] == [g.system for g in GROUPS if g.system not in scores["skipped"]]
    systems = scores["splits"]["test"]["slices"]["all"]["systems"]
    assert systems["paper"]["werr"] <= systems["oracle"]["werr"] < 80 < systems["final"]["werr"]
    assert systems["final"]["werr"] <= systems["oracle_candidates"]["werr"]
    assert systems["final"]["broken"] <= 3 and systems["edits"]["p"] < 0.01


def test_names_from_the_list_mend_references_that_train_never_saw(work):
    unseen = scores_of(work)["splits"]["test"]["slices"]["unseen_references"]
    assert unseen["turns"] == sum(turn.prompt == "Who?" for turn in turns_of(work))
    assert unseen["systems"]["edits"]["werr"] < 70 < unseen["systems"]["sound_alikes"]["werr"]


def test_predictions_see_no_reference_and_no_later_turn(work, tmp_path):
    write_inputs(tmp_path)
    path = tmp_path / "logs/test/turns.jsonl"
    write_jsonl(path, [turn | {"reference": None} for turn in read_jsonl(path) if turn["id"][-1] in "012"])
    run_recipe(tmp_path, *OPTIONS, "--nj", "1")
    whole, blind = (Table(own / "exp/logs/rescore_examples/test").whole for own in (work, tmp_path))
    kept = whole.select([turn.id[-1] in "012" for turn in turns_of(work)])
    assert kept.features.tobytes() == blind.features.tobytes()
    for system in [*scores_of(work)["systems"]][:-2]:
        whole, blind = (read_text(w / "exp/logs/rescore" / system / "test/text") for w in (work, tmp_path))
        assert len(blind) == 90 and blind.items() <= whole.items()


def test_a_moved_model_serves_the_recipes_texts(work, tmp_path):
    shutil.copytree(work / "exp/logs/rescore_models/final", tmp_path / "moved")
    interleaved = sorted(turns_of(work), key=lambda turn: turn.id[-1])
    served = Rescorer(tmp_path / "moved").rescore(turn.blind() for turn in interleaved)
    texts = dict(zip((turn.id for turn in interleaved), served, strict=True))
    assert texts == read_text(work / "exp/logs/rescore/final/test/text")


def test_serving_needs_no_torch(work):
    program = """
import sys
from voicefix.corpus.query import Query
from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.rescore.groups import GROUPS, Describer
from voicefix.rescore.rescorer import Rescorer
from pathlib import Path
folder, query = Path("exp/logs/rescore_models/final"), Query(Turn("1", "d", nbest=(Hypothesis("fall dom"),)))
Describer(folder, [group for group in GROUPS if group.needs != "audio"])(query)
print(Rescorer(folder)(query), {"torch", "lhotse"} & {*sys.modules})
"""
    assert run([sys.executable, "-c", program], work).stdout == "call tom set()\n"


def test_a_model_of_another_format_is_refused(work, tmp_path):
    with pytest.raises(InputError, match="no rescoring model"):
        Rescorer(tmp_path)
    (tmp_path / "rescorer.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="format 99"):
        Rescorer(tmp_path)


@pytest.mark.parametrize(
    "texts", [[], [""], ["call " * 99 + "dom"], ["call " * 400 + "dom"], ["日本語", "x" * 1400]]
)
def test_odd_turns_are_served(work, texts):
    rescorer = Rescorer(work / "exp/logs/rescore_models/final")
    turn = Turn("1", "d", start=1.0, end=1.0, prompt="?!", nbest=tuple(map(Hypothesis, texts)))
    for query in queries_of([turn, turn]):
        assert abs(len(rescorer(query).split()) - len(turn.best.split())) <= max(
            3, len(turn.best.split()) / 10
        )


def test_the_corrector_copies_a_word_that_it_never_saw_and_scores_what_it_writes(work):
    corrector = Models(work / "exp/logs/rescore_models/final").corrector
    turn = replace(turns_of(work)[0], prompt="Who?", nbest=(Hypothesis("fall zzyzx"),))
    written = Correction(corrector, Query(turn)).write()
    assert written[0].endswith(" zzyzx") and "call zzyzx" in written
    chances = [*map(math.prod, Correction(corrector, Query(turn)).score(written))]
    assert chances == sorted(chances, reverse=True) and 0.5 < sum(chances) <= 1.0001


def test_a_list_of_names_is_read_as_people_save_it(tmp_path):
    path = tmp_path / "names.txt"
    path.write_bytes("\ufeffZoë  O’Neil\r\n\r\nzoë o'neil\rRadio 4\n".encode())
    assert read_names(path, normalise) == ["zoë o'neil", "radio four"]
    for content, cause in (
        ("Tom\n".encode("utf-16"), ":1: not UTF-8"),
        (b"Tom\n" + b"a, " * 13, ":2: a name may have 12 words"),
        (b"\n", "no names"),
    ):
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            read_names(path, normalise)
