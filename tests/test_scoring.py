import jiwer
import numpy as np
import pytest
from helpers import ROOT, run
from hypothesis import given
from hypothesis import strategies as st

from voicefix.scoring.bootstrap import compare_systems
from voicefix.scoring.wer import count_errors, word_errors, write_scores

sentences = st.lists(st.sampled_from(["a", "b", "c", "***", "é"]), max_size=8).map(" ".join)


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=5))
def test_errors_agree_with_jiwer(pairs):
    references, hypotheses = ({str(i): pair[side] for i, pair in enumerate(pairs)} for side in (0, 1))
    theirs = jiwer.process_words([*references.values()], [*hypotheses.values()])
    ours = count_errors(references, hypotheses)
    assert ours.errors == theirs.insertions + theirs.deletions + theirs.substitutions
    assert ours.errors == sum(word_errors(*pair) for pair in pairs)
    assert ours.words == theirs.hits + theirs.deletions + theirs.substitutions
    assert ours.insertions - ours.deletions == theirs.insertions - theirs.deletions


def test_kaldi_files_count_a_missing_hypothesis(tmp_path):
    write_scores(tmp_path, {"a": "call my mom", "b": "stop", "c": ""}, {"a": "call me mom", "c": "uh"})
    assert (tmp_path / "wer").read_text() == "%WER 75.00 [ 3 / 4, 1 ins, 1 del, 1 sub ]\n"
    details = [line.split() for line in (tmp_path / "per_utt").read_text().splitlines()]
    assert ["a", "op", "C", "S", "C"] in details
    assert ["b", "#csid", "0", "0", "0", "1"] in details


def test_scoring_command_normalises_both_files(tmp_path):
    (tmp_path / "ref").write_bytes("\ufeffb\tWake me at 7:30.\r\n\r\na Call Mom\r\n".encode())
    (tmp_path / "hyp").write_text("a call tom\nb wake me at seven thirty\n")
    assert run([ROOT / "utils/compute_wer.py", "ref", "hyp"], tmp_path).stdout.startswith(
        "%WER 14.29 [ 1 / 7,"
    )


def test_werr_is_exact_and_its_interval_covers_the_truth():
    random, covered = np.random.default_rng(0), 0
    groups = np.repeat(np.arange(60), 5).astype(str).tolist()
    for _ in range(200):
        before = random.poisson(2, 300)
        # A dialog's turns gain or lose together, which an interval over turns would miss.
        after = random.binomial(before, np.repeat(random.choice([0.6, 1.0], 60), 5))
        score = compare_systems({"before": before, "after": after}, "before", 3000, groups)["after"]
        assert score.werr == pytest.approx(100 * (1 - after.sum() / before.sum()))
        covered += score.werr_interval[0] <= 20 <= score.werr_interval[1]
    assert 180 <= covered <= 198


def test_undefined_rates_are_none():
    errors = {"before": np.array([0, 0]), "after": np.array([1, 0])}
    score = compare_systems(errors, "before", 0, ["a", "b"])["after"]
    assert (score.errors, score.wer, score.werr, score.werr_interval) == (1, None, None, None)
