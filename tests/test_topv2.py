import importlib
import zipfile

import pytest
from helpers import ROOT, run_recipe
from hypothesis import given
from hypothesis import strategies as st

from voicefix.corpus.manifests import read_turns
from voicefix.corpus.parse_tree import Node, read_brackets
from voicefix.corpus.written import read_written
from voicefix.errors import InputError

NAMES = {"train": ["Tom", "Tom", "Priya"], "eval": ["Tom", "Kenji"], "test": ["Tom", "Priya", "Ingrid"]}


def table(names):
    parse = "[IN:SEND Text [SL:RECIPIENT {} ] [SL:PLACE office ] at [SL:DATE_TIME 7 : 30 ] . ]"
    rows = (f"messaging\tText {name} office at 7:30.\t{parse.format(name)}" for name in names)
    return "\r\n".join(["\ufeffdomain\tutterance\tsemantic_parse", *rows, ""])


def write_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        for split, names in NAMES.items():
            archive.writestr(f"TOPv2_Dataset/messaging_{split}.tsv", table(names))
        archive.writestr("TOPv2_Dataset/low_resource_splits/reminder_train_10spis.tsv", "not read")
    return path


@pytest.fixture
def topv2(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "local")
    return importlib.import_module("topv2_requests")


def brackets(node):
    return node if isinstance(node, str) else " ".join([f"[{node.label}", *map(brackets, node.children), "]"])


def nodes(children):
    return st.builds(Node, st.sampled_from(["IN:A", "SL:B"]), st.lists(children, max_size=3))


@given(nodes(st.recursive(st.sampled_from(["tom", "7", "'s"]), nodes)))
def test_brackets_are_read_back(tree):
    assert read_brackets(brackets(tree)) == tree


def test_only_requests_with_unseen_names_are_spoken(topv2, tmp_path):
    groups = topv2.speakable(topv2.read_tables([write_zip(tmp_path / "top.zip")]))
    spoken = {
        split: [(r.text, r.extension) for group in own for _, r in group] for split, own in groups.items()
    }
    names = {"train": "priya", "dev": "kenji", "test": "ingrid"}
    assert spoken == {split: [(f"text {name} office", "at seven thirty")] for split, name in names.items()}


def test_faults_are_named_with_their_lines(topv2, tmp_path):
    (tmp_path / "alarm_train.tsv").write_text("alarm\tstop\nalarm\tstop\t[IN:STOP stop\n")
    with pytest.raises(InputError, match=r"(?s)tsv:1: expected a domain.*tsv:2: the parse is not one tree"):
        topv2.read_tables([tmp_path / "alarm_train.tsv"])


@pytest.mark.audio
def test_stage_0_keeps_what_train_speaks_out_of_its_written_requests(tmp_path):
    (tmp_path / "top").mkdir()
    write_zip(tmp_path / "top/TOPv2_Dataset.zip")
    run_recipe(tmp_path, "--corpus=topv2", "--corpus-dir=top", "--prepare-opts=--dialogs 3", "--stop-stage=0")
    data = tmp_path / "data/topv2"
    assert read_turns(data / "test")[0].reference == "text ingrid office"
    assert [request.text for request in read_written(data / "train")] == [
        "text tom office at seven thirty"
    ] * 2
