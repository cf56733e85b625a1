"""Stored candidate lists, and choosing from them."""

import lightgbm
import numpy as np
import pytest

from voicefix.corpus.folds import evenly_spread
from voicefix.rescore.ranker import winners
from voicefix.training import trees
from voicefix.training.candidates import CandidateList, read_candidate_texts, write_candidates
from voicefix.training.lists import NO_REFERENCE, Examples


@pytest.mark.parametrize("turns", [0, 1, 400])
def test_lists_written_one_at_a_time_are_read_as_one_table(tmp_path, turns):
    random = np.random.default_rng(turns)
    sizes = random.integers(1, 6, turns).tolist()
    lists = [
        CandidateList(["a " * n for n in range(size)], random.random((3, size)).T, None if size == 2 else "")
        for size in sizes
    ]
    write_candidates(tmp_path / "dev", iter(lists), 3, np.float16)
    examples = Examples.read(tmp_path / "dev")
    table = np.concatenate([np.empty((0, 3)), *(own.features for own in lists)]).astype(np.float16)
    np.testing.assert_array_equal(examples.features, table, strict=True)
    assert examples.sizes.tolist() == sizes
    assert examples.errors.tolist() == [NO_REFERENCE if s == 2 else n for s in sizes for n in range(s)]
    assert [*read_candidate_texts(tmp_path / "dev")] == [own.texts for own in lists]


def test_a_margin_counts_as_a_gift_to_the_first_candidate():
    random = np.random.default_rng(0)
    sizes, margins = random.integers(1, 6, 300), [0, 1, 2, 9]
    scores = random.integers(0, 5, sizes.sum()).astype(float)  # with many ties
    examples = Examples(scores[:, None], np.zeros(len(scores), int), sizes)
    lists = np.split(scores, examples.starts[1:])
    for margin, places in zip(margins, winners(examples, scores, margins), strict=True):
        assert places.tolist() == [np.argmax([own[0] + margin, *own[1:]]) for own in lists]


def test_trees_score_a_table_in_blocks_and_find_their_columns_by_name(monkeypatch):
    table = np.random.default_rng(0).random((200, 2), np.float32)
    booster = lightgbm.train(
        {"verbose": -1}, lightgbm.Dataset(table, table[:, 0], feature_name=["a", "b"]), 5
    )
    monkeypatch.setattr(trees, "ROWS_AT_ONCE", 64)
    scores = trees.predict(booster, table[:, ::-1], ["b", "a"])
    assert scores.tolist() == booster.predict(table).tolist()


@pytest.mark.parametrize(("count", "chosen"), [(0, []), (3, [0, 1, 2]), (10, [0, 2, 5, 7])])
def test_a_sample_is_evenly_spread(count, chosen):
    assert evenly_spread(range(count), 4) == chosen
