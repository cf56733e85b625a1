import shutil

import pytest
from helpers import MARKUP, ROOT, read_jsonl, run_recipe, write_jsonl, write_text_corpus
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def public_corpus():
    """A copy of a public corpus, in the folder corpora/ of the checkout."""

    def find(name):
        if not (ROOT / "corpora" / name).is_dir():
            pytest.skip(f"there is no copy of the corpus in corpora/{name}")
        return ROOT / "corpora" / name

    return find


@pytest.fixture(scope="session")
def text_experiment(tmp_path_factory):
    """A work folder after a whole run on `logs`, a corpus with lists and no audio. Not to be changed."""
    work = tmp_path_factory.mktemp("text")
    write_text_corpus(work / "logs")
    run_recipe(work, "--corpus", "logs", "--corpus-dir", "logs")
    return work


@pytest.fixture(scope="session")
def mini_experiment(tmp_path_factory):
    """A work folder after a tiny run of every stage, begun in the middle as a user may. Not to be changed."""
    work = tmp_path_factory.mktemp("mini")
    run_recipe(work, "--stage", "3", "--prepare-opts", "--dialogs 15", repair=True, steer=True, resolve=True)
    return work


@pytest.fixture(scope="session")
def resolved_experiment(text_experiment, tmp_path_factory):
    """`text_experiment` with a resolver, over the shipped repair and steering. Not to be changed."""
    work = tmp_path_factory.mktemp("resolved")
    shutil.copytree(text_experiment, work, dirs_exist_ok=True)
    first, *rest = read_jsonl(work / "logs/test/turns.jsonl")
    write_jsonl(
        work / "logs/test/turns.jsonl", [first, *(turn | {"id": turn["id"] + MARKUP} for turn in rest)]
    )
    run_recipe(work, "--corpus", "logs", "--corpus-dir", "logs", resolve=True)
    return work
