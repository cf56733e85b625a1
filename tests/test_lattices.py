import math
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from helpers import SENTENCES, read_jsonl, run_recipe, steps_run
from hypothesis import given
from hypothesis import strategies as st

from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.lattices.determinise import determinise
from voicefix.asr.lattices.graph import MOST_GRAMS, graph_parts, make_lexicon, read_arpa
from voicefix.asr.lattices.k2_process import K2Process, find_k2
from voicefix.asr.posteriors import PosteriorStore, token_posteriors
from voicefix.corpus.kaldi import read_text
from voicefix.corpus.lattice import Arc, Lattice
from voicefix.corpus.query import queries_of
from voicefix.errors import InputError
from voicefix.files import read_json
from voicefix.lm.estimate import write_arpa
from voicefix.lm.model import LanguageModel
from voicefix.rescore.lessons import read_turns_to_rescore
from voicefix.rescore.rescorer import Rescorer
from voicefix.scoring.wer import word_errors

WORDS = ["", "a", "b", "c a"]  # normalising can drop a word, or make it two


@st.composite
def graphs(draw, first_label=0):
    """Arcs (start, end, label, score) in order. Every state lies on a path, and scores often tie."""
    final = draw(st.integers(1, 6))
    jumps = draw(st.lists(st.tuples(st.integers(0, final - 1), st.integers(1, 3)), max_size=10))
    spans = [(state, state + 1) for state in range(final)] + [(s, min(s + n, final)) for s, n in jumps]
    label, score = st.integers(first_label, 3), st.integers(-12, 4)
    arcs = [(*span, draw(label), draw(score) / 4) for span in spans]
    return sorted([*arcs, (final, final + 1, -1, -0.5)])


def every_path(arcs, state=0):
    if not (leaving := [arc for arc in arcs if arc[0] == state]):
        return [[]]
    return [[arc, *rest] for arc in leaving for rest in every_path(arcs, arc[1])]


def lattice_and_paths(graph):
    arcs = [
        Arc(start, end, WORDS[max(label, 0)], score, 2 * score, -score) for start, end, label, score in graph
    ]
    texts = [(" ".join(a.word for a in own if a.word), sum(a.score for a in own)) for own in every_path(arcs)]
    return Lattice.of(arcs), texts


@given(graphs())
def test_paths_come_best_first_with_their_own_scores(graph):
    lattice, expected = lattice_and_paths(graph)
    found = [*lattice.paths()]
    assert [path.score for path in found] == sorted((score for _, score in expected), reverse=True)
    assert sorted(found) == sorted((text, score, 2 * score, -score) for text, score in expected)


@given(graphs())
def test_posteriors_are_those_of_all_paths(graph):
    lattice, paths = lattice_and_paths(graph)
    total, words, best = np.logaddexp.reduce([score for _, score in paths]), defaultdict(float), {}
    for text, score in sorted(paths):
        best[text] = score - total
        for word in text.split():
            words[word] += math.exp(score - total)
    assert lattice.word_posteriors() == pytest.approx(words)
    assert lattice.log_posteriors([*best, "d"]) == pytest.approx([*best.values(), -math.inf])


@given(graphs(), st.lists(st.sampled_from("abcd"), max_size=6).map(" ".join))
def test_the_oracle_is_a_path_with_the_fewest_errors(graph, reference):
    lattice, paths = lattice_and_paths(graph)
    errors = {text: word_errors(reference, text) for text, _ in paths}
    assert errors[lattice.nearest(reference)] == min(errors.values())


@given(graphs(first_label=1), st.sampled_from([1, 100]), st.sampled_from([1, 3, 1000]))
def test_determinising_keeps_each_texts_best_path_once(graph, beam, most):
    def scored(arcs):
        return [(tuple(arc[2] for arc in own), sum(arc[3] for arc in own)) for own in every_path(arcs)]

    table = np.array(graph)
    arcs = determinise(table[:, :3].astype(int), table[:, [3, 3]] * [1, -2], beam, most)
    best, found = dict(sorted(scored(graph))), scored(arcs)
    assert all(start < end and carried == -2 * score for start, end, _, score, carried in arcs)
    assert len(dict(found)) == len(found) and all(score <= best[text] for text, score in found)
    assert max(dict(found).values()) == (top := max(best.values()))
    if most == 1000:
        assert {item for item in best.items() if item[1] >= top - beam} <= {*found}


@pytest.fixture(scope="session")
def k2_python():
    try:
        return find_k2(None)
    except InputError:
        pytest.skip("there is no k2; utils/install_k2.sh installs it")


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("separator", [1, None])
def test_k2_scores_a_text_as_the_language_model_does(k2_python, tmp_path, order, separator):
    """Without a separator, as with subwords, the word "to" is the beginning of "tom"."""
    write_arpa(arpa := tmp_path / "lm.arpa", [*SENTENCES, "text to tom", "call mom"], order)
    letters = "_ abcdefghijklmnopqrstuvwxyz"

    def spell(word):
        return [*map(letters.index, word), *([separator] if separator else [])]

    lexicon, k2 = make_lexicon(grams := read_arpa(arpa), spell, arpa), K2Process(k2_python)
    parts = graph_parts(grams, lexicon, len(letters), separator, 0.5, 2.0)
    np.savez(tmp_path / "graph.npz", **k2("compile_graph", **parts))
    for text in ("call my mom", "text to tom", "bank to find", ""):
        tokens = [0, *(frame for word in text.split() for token in spell(word) for frame in (token, 0))]
        frames = np.where(np.eye(len(letters))[tokens], -0.1, -40).astype(np.float32)
        settings = {"graph": str(tmp_path / "graph.npz"), "search_beam": 30, "lattice_beam": 10}
        found = k2("decode", frames=[frames], lengths=[len(frames)], **settings)
        arcs = determinise(found["arcs0"], found["scores0"], 10, 100)
        assert " ".join([*lexicon][label - 1] for _, _, label, _, _ in arcs if label > 0) == text
        score, in_graph = np.sum(arcs, axis=0)[3:]
        assert score - in_graph == pytest.approx(-0.1 * len(frames), abs=1e-3)
        expected = LanguageModel(arpa).log_probability(text) + 2 * len(text.split())
        assert in_graph == pytest.approx(0.5 * expected, abs=1e-3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\\data\\\nngram 1=1\n\\1-grams:\nsmall a\n\\end\\", "lm.arpa:4: not a line of an ARPA model"),
        ("\\data\\\nngram 1=2\n\\1-grams:\n-1 a\n", "not a whole ARPA model"),
        (f"\\data\\\nngram 1=1\nngram 2={MOST_GRAMS}\n", "lm.arpa:3: --search k2 takes"),
    ],
)
def test_a_bad_language_model_is_named(tmp_path, content, message):
    (tmp_path / "lm.arpa").write_text(content)
    with pytest.raises(InputError, match=message):
        read_arpa(tmp_path / "lm.arpa")


def test_without_k2_the_recipe_says_how_to_install_it(text_experiment, tmp_path):
    options = ["--corpus", "logs", "--corpus-dir", text_experiment / "logs", "--search", "k2"]
    said = run_recipe(tmp_path, *options, "--k2-python", "python3", ok=False).stderr
    assert "No module named 'k2'" in said
    assert Path(said.partition("of its own: ")[2].split()[0]).is_file()


@pytest.mark.audio
def test_the_recipe_rescores_k2s_lattices(k2_python, mini_experiment, tmp_path):
    options = ["--corpus", "own", "--corpus-dir", mini_experiment / "data/mini", "--asr", SMALL_MODEL]
    options += ["--search", "k2", "--k2-python", k2_python, "--detector", "shipped", "--pair-labels", "weak"]
    run_recipe(tmp_path, *options)
    data, exp = tmp_path / "data/own", tmp_path / "exp/own"
    turns = read_turns_to_rescore(data, exp / "decode", exp / "hyperarticulation", "test")
    for turn in turns:
        assert turn.best == next(turn.lattice.paths()).text
        for entry in turn.nbest:
            prior = 0.8 * (entry.lm + 2 * len(entry.text.split()))
            assert entry.score == pytest.approx(entry.acoustic + prior, abs=0.01) and entry.lm < 0
    assert np.mean([len(turn.nbest) for turn in turns]) > 3

    lexicons = {path.parent.name: path.read_text() for path in exp.glob("decode/graphs/*/lexicon.txt")}
    assert len(lexicons["without_fold0"]) < len(lexicons["train"])  # train is decoded out of fold
    assert len(read_jsonl(exp / "decode/train/nbest.jsonl")) > len(turns)
    systems = read_json(exp / "rescore/scores.json")["splits"]["test"]["slices"]["all"]["systems"]
    assert (
        systems["oracle_lattice"]["errors"] <= systems["oracle"]["errors"] < systems["first_pass"]["errors"]
    )
    assert "lattice.worst_word" in (exp / "rescore_models/lattice.txt").read_text()
    assert "Oracle of the lattices" in (exp / "RESULTS.md").read_text()

    rescorer, store = Rescorer(exp / "rescore_models/final"), PosteriorStore(exp / "posteriors")
    served = {
        query.turn.id: rescorer(query, token_posteriors(query.turn, store)) for query in queries_of(turns)
    }
    assert served == read_text(exp / "rescore/final/test/text")
    assert not steps_run(run_recipe(tmp_path, "--corpus", "own"))
