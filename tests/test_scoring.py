from itertools import product

import jiwer
import numpy as np
import pytest
from helpers import ROOT, run
from hypothesis import given
from hypothesis import strategies as st

from voicefix.scoring.bootstrap import compare_systems
from voicefix.scoring.comparison import compare
from voicefix.scoring.significance import p_value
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
    (tmp_path / "ref").write_bytes("\ufeffb\tWake me at 7:30.\ra Call Mom\r\n\r\n".encode())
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


@given(st.lists(st.lists(st.integers(-2, 3), min_size=1, max_size=3), max_size=7))
def test_p_is_the_share_of_swaps_that_differ_as_much(dialogs):
    totals = [*map(sum, dialogs)]
    swaps = product((1, -1), repeat=len(totals))
    exact = np.mean([abs(np.dot(signs, totals)) >= abs(sum(totals)) for signs in swaps])
    groups = np.repeat(np.arange(len(dialogs)), np.array([*map(len, dialogs)], int))
    differences = np.array([difference for dialog in dialogs for difference in dialog], int)
    assert p_value(differences, groups) == pytest.approx(exact, abs=0.04)


def compared(folder, *arguments, ok=True):
    result = run([ROOT / "utils/compare_systems.py", *arguments], folder, ok)
    rows = [[cell.strip() for cell in line.split(" | ")[1:]] for line in result.stdout.splitlines()[2:-2]]
    return [[cell.strip("| ") for cell in row] for row in rows], result.stderr


def test_text_files_are_compared(tmp_path):
    def write(name, texts):
        (tmp_path / name).write_text("".join(f"u{n} {text}\n" for n, text in enumerate(texts)))

    write("ref", ["Call Tom."] * 20)
    write("old", ["call tom"] * 4 + ["call dom"] * 16)
    write("new|*", ["call mom"] + ["call tom"] * 18)
    write("utt2spk", ["ann"] * 10 + ["bo"] * 10)
    rows, remarks = compared(tmp_path, "--reference", "ref", "old", "new|*", "new|*")
    assert rows[0] == ["40.00", "", "", ""] and "counted as empty: 1" in remarks
    assert (rows[1][0], rows[1][1][:4], rows[1][3]) == ("7.50", "81.2", "25.0")
    assert float(rows[1][2].strip("<")) < 0.02 and rows[2][2] == "1.000"
    rows, _ = compared(tmp_path, "--reference", "ref", "--groups", "utt2spk", "old", "new|*")
    assert float(rows[1][2]) == pytest.approx(0.5, abs=0.05)  # two speakers prove nothing
    assert "--reference" in compared(tmp_path, "old", "new|*", ok=False)[1]
    assert (
        "no group for the turn u19"
        in compared(tmp_path, "--reference=ref", "--groups=new|*", "old", ok=False)[1]
    )


def test_an_experiments_own_conventions_stand(tmp_path):
    for name in (
        "scoring/test/reference",
        "first_pass/test/text",
        "final/test/text",
        "scoring/test/utt2group",
    ):
        (tmp_path / "rescore" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "rescore" / name).write_text("u1 at two p.m.\n" if "final" in name else "u1 at two\n")
    assert [row[0] for row in compared(tmp_path, ".")[0]] == ["0.00", "50.00"]


def test_experiments_are_compared_as_in_their_reports(text_experiment):
    rows, remarks = compared(
        text_experiment, "exp/logs/rescore/first_pass/test/text", "exp/logs/rescore/standard"
    )
    page = (text_experiment / "exp/logs/RESULTS.md").read_text().partition("## Rescoring")[2]
    line = next(line for line in page.splitlines() if line.startswith("| standard"))
    assert rows[1] == [cell.strip() for cell in line.split("|")[-5:-1]] and not remarks
    assert len(compared(text_experiment, "exp/logs", "exp/logs")[0]) == 3


def test_drawing_equal_groups_together_gives_the_same_interval_and_p(monkeypatch):
    random = np.random.default_rng(0)
    first = random.poisson(1, 3000)
    errors = {
        "first": first,
        "second": np.maximum(first + random.choice([-1, 0, 1], 3000, p=[0.3, 0.5, 0.2]), 0),
    }
    one_by_one = compare(errors, {"second": "first"}, 9000, np.arange(3000), 0)["systems"]["second"]
    for module in ("bootstrap", "significance"):
        monkeypatch.setattr(f"voicefix.scoring.{module}.MANY_GROUPS", 100)
    together = compare(errors, {"second": "first"}, 9000, np.arange(3000), 0)["systems"]["second"]
    assert together["werr_interval"] != one_by_one["werr_interval"] and 0.02 < one_by_one["p"] < 0.98
    assert together["werr_interval"] == pytest.approx(one_by_one["werr_interval"], abs=0.25)
    assert together["p"] == pytest.approx(one_by_one["p"], abs=0.05)
