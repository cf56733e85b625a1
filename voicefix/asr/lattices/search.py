"""`--search k2`: a decoding graph for each language model, and a word lattice for each sound."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicefix.asr.lattices.determinise import determinise
from voicefix.asr.lattices.graph import graph_parts, make_lexicon, read_arpa
from voicefix.asr.lattices.k2_process import K2Process
from voicefix.asr.posteriors import PosteriorStore
from voicefix.asr.search import WORD_BONUS
from voicefix.corpus.lattice import Arc, Lattice
from voicefix.corpus.text import Normaliser
from voicefix.corpus.turn import Audio
from voicefix.files import read_lines, write_lines
from voicefix.jobs.shards import Shards

# In nats. A wider search is tried for a sound in which no path reached the end of a word.
SEARCH_BEAMS = (30.0, 90.0, 1000.0)
STATES_A_SECOND = 50  # at most, in a word lattice
GRAPH, LEXICON = "HLG.npz", "lexicon.txt"


@dataclass(frozen=True)
class LatticeSearch:
    store: PosteriorStore
    python: str
    lm_weight: float
    lattice_beam: float
    normalise: Normaliser
    graphs: Path  # a folder for each language model

    def __call__(self, work: Sequence[tuple[Audio, Path]], shards: Shards) -> list[Lattice | None]:
        """For each sound with its ARPA file; None if nothing could be made of it."""
        models = [*dict.fromkeys(arpa for _, arpa in work)]
        compiled = shards.map_batches(partial(_compiler, self), models, "compiling graphs", 1)
        for arpa, (graph, lexicon) in zip(models, compiled, strict=True):
            write_lines(self.graphs / arpa.stem / LEXICON, lexicon)
            (self.graphs / arpa.stem / GRAPH).write_bytes(graph)
        order = sorted(range(len(work)), key=lambda place: (work[place][1], -work[place][0].duration))
        lattices = shards.map_batches(partial(_Decoder, self), [work[place] for place in order], "decoding")
        found = dict(zip(order, lattices, strict=True))
        return [found[place] for place in range(len(work))]

    @property
    def columns(self) -> list[int]:
        """The recogniser's tokens in k2's order, in which the blank is first."""
        info = self.store.info
        return [info.blank, *(token for token in range(len(info.pieces)) if token != info.blank)]


def _compiler(search: LatticeSearch) -> Callable[[Sequence[Path]], list[tuple[bytes, list[str]]]]:
    from voicefix.asr.spelling import Speller  # only workers pay for importing transformers

    k2, speller, columns = K2Process(search.python), Speller(search.store.folder), search.columns
    labels = {token: label for label, token in enumerate(columns)}
    separator = [labels[token] for token in speller.separator]

    @cache
    def spell(word: str) -> list[int] | None:
        tokens = speller(word.lower())
        return None if speller.wildcard in tokens else [*map(labels.__getitem__, tokens), *separator]

    def compile_graph(arpa: Path) -> tuple[bytes, list[str]]:
        lexicon = make_lexicon(grams := read_arpa(arpa), spell, arpa)
        parts = graph_parts(
            grams, lexicon, len(columns), next(iter(separator), None), search.lm_weight, WORD_BONUS
        )
        np.savez_compressed(file := io.BytesIO(), **k2("compile_graph", **parts))
        return file.getvalue(), [" ".join([word, *map(str, spelling)]) for word, spelling in lexicon.items()]

    return lambda models: [*map(compile_graph, models)]


class _Decoder:
    def __init__(self, search: LatticeSearch) -> None:
        self._search, self._k2, self._columns = search, K2Process(search.python), search.columns
        self._words = cache(self._read_words)
        # One more frame, in which the last word's separator is free, since a recogniser may leave it out.
        pieces = search.store.info.pieces
        is_free = [not label or pieces[token] == " " for label, token in enumerate(self._columns)]
        self._last_frame = np.where(is_free, 0, -np.inf).astype(np.float32)

    def __call__(self, shard: Sequence[tuple[Audio, Path]]) -> list[Lattice | None]:
        return [
            lattice
            for arpa, own in groupby(shard, key=lambda job: job[1])
            for lattice in self._decode(
                [self._frames(audio) for audio, _ in own], self._search.graphs / arpa.stem
            )
        ]

    def _frames(self, audio: Audio) -> NDArray[np.float32]:
        return np.vstack([self._search.store.load(audio).tokens[:, self._columns], self._last_frame])

    def _decode(self, sounds: Sequence[NDArray[np.float32]], graph: Path) -> Iterator[Lattice | None]:
        lattices: dict[int, Lattice] = {}
        for beam in SEARCH_BEAMS:
            pending = sorted({*range(len(sounds))} - {*lattices}, key=lambda place: -len(sounds[place]))
            if not pending:
                break
            lengths = [len(sounds[place]) for place in pending]
            frames = [np.pad(sounds[p], ((0, lengths[0] - len(sounds[p])), (0, 0))) for p in pending]
            beams = {"search_beam": beam, "lattice_beam": self._search.lattice_beam}
            found = self._k2("decode", graph=str(graph / GRAPH), frames=frames, lengths=lengths, **beams)
            for row, place in enumerate(pending):
                if f"arcs{row}" in found:
                    lattices[place] = self._lattice(
                        found[f"arcs{row}"], found[f"scores{row}"], lengths[row], graph
                    )
        return (lattices.get(place) for place in range(len(sounds)))

    def _lattice(
        self, arcs: NDArray[np.int32], scores: NDArray[np.float32], frames: int, graph: Path
    ) -> Lattice:
        words, weight, own = self._words(graph), self._search.lm_weight, []
        most = round(STATES_A_SECOND * max(1, frames * self._search.store.info.frame_shift))
        for start, end, label, score, in_graph in determinise(arcs, scores, self._search.lattice_beam, most):
            lm = in_graph / weight - WORD_BONUS * (label > 0)
            own.append(
                Arc(start, end, words[max(label, 0)], *(round(s, 4) for s in (score, score - in_graph, lm)))
            )
        return Lattice.of(own)

    def _read_words(self, graph: Path) -> list[str]:
        return ["", *(self._search.normalise(line.split()[0]) for _, line in read_lines(graph / LEXICON))]
