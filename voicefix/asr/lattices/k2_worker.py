"""The part of `--search k2` that runs k2. It imports only k2, torch and NumPy, and runs on Python 3.9.

Each line of standard input is a request in JSON: a function's name, the .npz file of its arrays, and the one
to write. An automaton is an array of arcs, sorted by their first state, with their scores beside it.
Label 0 is the blank or nothing, and label -1 leads to the last state, which is the final one.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache

import k2
import numpy as np
import torch

Arrays = Mapping[str, np.ndarray]
FEWEST_STATES, MOST_STATES = 30, 10_000  # that are active in a frame
ARCS_A_FRAME = 60  # on average, in a lattice of tokens


def compile_graph(given: Arrays) -> Arrays:
    """HLG: the CTC topology, the lexicon and the language model, from frames' tokens to words."""
    tokens, words = int(given["tokens"]), int(given["words"])  # labels from these on only tell paths apart
    lexicon = _automaton(given["lexicon"][:, :3], np.zeros(len(given["lexicon"])))
    lexicon.aux_labels = _integers(given["lexicon"][:, 3])
    grammar = _automaton(given["grammar"], given["grammar_scores"])
    grammar.aux_labels = grammar.labels.clone()
    graph = k2.connect(k2.compose(k2.arc_sort(lexicon), k2.arc_sort(grammar)))
    # Pushing lets a word's first tokens bear its cost, so the search drops unlikely words early.
    graph = k2.connect(k2.determinize(graph, k2.DeterminizeWeightPushingType.kTropicalWeightPushing))
    graph.labels = torch.where(graph.labels >= tokens, 0, graph.labels).int()
    graph.aux_labels.values[graph.aux_labels.values >= words] = 0
    graph = k2.connect(k2.remove_epsilon(graph))
    graph = k2.compose(k2.ctc_topo(tokens - 1), k2.arc_sort(graph), treat_epsilons_specially=True)
    graph = k2.arc_sort(k2.connect(graph))
    return {
        "arcs": graph.arcs.values()[:, :3].numpy(),
        "scores": graph.scores.numpy(),
        "word_starts": graph.aux_labels.shape.row_splits(1).numpy(),
        "words": graph.aux_labels.values.numpy(),
    }


def decode(given: Arrays) -> Arrays:
    """For each sound, a word lattice in order, unless no path reaches the end. A text may have many paths."""
    graph, lengths = _load_graph(str(given["graph"])), given["lengths"]
    frames = torch.from_numpy(given["frames"])  # (sounds, frames, tokens), the longest first
    segments = _integers(np.column_stack([np.arange(len(lengths)), 0 * lengths, lengths]))
    beams = float(given["search_beam"]), float(given["lattice_beam"])
    paths = k2.intersect_dense_pruned(
        graph, k2.DenseFsaVec(frames, segments), *beams, FEWEST_STATES, MOST_STATES
    )
    found = {}
    for place in range(len(lengths)):
        if paths[place].num_arcs:
            words = k2.invert(_thinned(paths[place], ARCS_A_FRAME * int(lengths[place])))
            del words.aux_labels
            lattice = k2.top_sort(k2.connect(k2.remove_epsilon(k2.top_sort(k2.connect(words)))))
            found[f"arcs{place}"] = lattice.arcs.values()[:, :3].numpy()
            found[f"scores{place}"] = torch.stack([lattice.scores, lattice.graph_scores], 1).numpy()
    return found


def _thinned(paths: k2.Fsa, most: int) -> k2.Fsa:
    """Only the arcs of the best paths. On unclear speech, a beam alone leaves too many."""
    if paths.num_arcs <= most:
        return paths
    merits = k2.create_fsa_vec([paths]).get_arc_post(use_double_scores=True, log_semiring=False)
    kept = torch.nonzero(merits >= merits.topk(most).values[-1] - 1e-6)[:, 0]
    thinned = k2.Fsa(paths.arcs.values()[kept])
    thinned.aux_labels = paths.aux_labels.index(kept.int(), axis=0, need_value_indexes=False)[0]
    thinned.graph_scores = paths.graph_scores[kept]
    return thinned


@lru_cache(maxsize=1)
def _load_graph(path: str) -> k2.Fsa:
    stored = np.load(path)
    graph = _automaton(stored["arcs"], stored["scores"])
    shape = k2.ragged.create_ragged_shape2(_integers(stored["word_starts"]))
    graph.aux_labels = k2.RaggedTensor(shape, _integers(stored["words"]))
    graph.graph_scores = graph.scores.clone()  # k2 carries these along, apart from the acoustic ones
    return k2.create_fsa_vec([graph])


def _automaton(arcs: np.ndarray, scores: np.ndarray) -> k2.Fsa:
    """k2 keeps an arc's score in a fourth column, as the bits of a float."""
    return k2.Fsa(_integers(np.column_stack([arcs, scores.astype(np.float32).view(np.int32)])))


def _integers(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.ascontiguousarray(array, np.int32))


def main() -> None:
    torch.set_num_threads(1)
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever k2 prints goes to the log
    for line in sys.stdin:
        name, given, output = json.loads(line)
        function: Callable = {"compile_graph": compile_graph, "decode": decode}[name]
        np.savez(output, **function(np.load(given)))
        print("done", file=answers)


if __name__ == "__main__":
    main()
