"""A trained corrector, as it is stored and served. It needs no torch."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from voicefix.corpus.query import Query
from voicefix.corrector.network import Network, Operations
from voicefix.corrector.reading import EDGE, UNKNOWN, Vocabulary, read
from voicefix.files import read_versioned, write_json

FORMAT = 1
SETTINGS, WEIGHTS = "corrector.json", "corrector.safetensors"
BEAM = 6
WORDS_BEYOND_THE_LIST = 6  # how much longer than the longest entry a written text may be
HOPELESS = -9.0  # nats; no text this unlikely is worth finishing

Floats = NDArray[np.float32]
Prefix = tuple[int, ...]


def _softmax(values: Floats) -> Floats:
    # The floor keeps the results clear of subnormal numbers, which are slow.
    powers = np.exp(np.maximum(values - values.max(axis=-1, keepdims=True), -30))
    return powers / powers.sum(axis=-1, keepdims=True)


NUMPY = Operations(
    tanh=np.tanh,
    sigmoid=lambda values: 0.5 + 0.5 * np.tanh(0.5 * values),
    softmax=_softmax,
    join=partial(np.concatenate, axis=-1),
    rows=lambda table, numbers: table[:, numbers],
)


def write_corrector(folder: Path, vocabulary: Vocabulary, members: Sequence[Mapping[str, Floats]]) -> None:
    write_json(folder / SETTINGS, {"format": FORMAT, "words": vocabulary.words, "cues": vocabulary.cues})
    stacked = {name: np.array([member[name] for member in members], np.float16) for name in members[0]}
    (folder / WEIGHTS).write_bytes(save(stacked))


class Corrector:
    def __init__(self, folder: Path, scale: float) -> None:
        self.vocabulary, self.scale = Vocabulary(**read_versioned(folder / SETTINGS, FORMAT)), scale
        weights = load((folder / WEIGHTS).read_bytes())
        self.network = Network({name: array.astype(np.float32) for name, array in weights.items()}, NUMPY)


class Correction:
    """The corrector at work on one turn. Texts that begin alike share the work."""

    def __init__(self, corrector: Corrector, query: Query) -> None:
        self._vocabulary, self._network = corrector.vocabulary, corrector.network
        self._coded = coded = self._vocabulary.code(read(query, corrector.scale))
        bag = coded.strengths[None] @ self._network.weights["cue"][:, coded.cues]
        present = np.ones((1, len(coded.measures)), np.float32)
        self._memory = self._network.encode(coded.entries, coded.measures, present, bag)
        self._spellings = [*self._vocabulary.words, *coded.strangers]
        self._copied, columns = np.unique(coded.entries[1], return_inverse=True)
        self._copies = np.eye(len(self._copied), dtype=np.float32)[columns]  # (entries, their distinct words)
        self._longest = max(h.text.count(" ") for h in query.turn.hypotheses) + WORDS_BEYOND_THE_LIST
        # For each prefix: its state, the entries that it has used, and the probability of each next word.
        self._known: dict[Prefix, tuple[Floats, NDArray[np.bool_], Floats]] = {}

    def write(self) -> list[str]:
        """The likeliest texts, best first, by beam search."""
        beam: list[tuple[Prefix, float]] = [((), 0.0)]
        finished: list[tuple[float, Prefix]] = []
        while beam and len(beam[0][0]) <= self._longest:
            self._visit([prefix for prefix, _ in beam])
            chances = np.array([self._known[prefix][2] for prefix, _ in beam])
            scores = np.log(chances) + np.array([score for _, score in beam], np.float32)[:, None]
            ends = zip(scores[:, EDGE].tolist(), (prefix for prefix, _ in beam), strict=True)
            finished = sorted([*finished, *ends], reverse=True)[:BEAM]
            scores[:, [EDGE, UNKNOWN]] = -np.inf
            floor = max(HOPELESS, finished[-1][0]) if len(finished) == BEAM else HOPELESS
            rows, words = np.nonzero(scores > floor)
            best = np.argsort(-scores[rows, words], kind="stable")[:BEAM]
            beam = [((*beam[rows[n]][0], int(words[n])), float(scores[rows[n], words[n]])) for n in best]
        return [" ".join(self._spellings[word] for word in words) for _, words in finished]

    def score(self, texts: Sequence[str]) -> list[list[float]]:
        """For each text, the probability of each of its words and then of its end."""
        numbered = [tuple(self._vocabulary.numbers(text.split(), self._coded.strangers)) for text in texts]
        prefixes = [[words[:length] for length in range(len(words) + 1)] for words in numbered]
        self._visit([prefix for own in prefixes for prefix in own])
        return [
            [self._known[prefix][2].item(word) for prefix, word in zip(own, (*words, EDGE), strict=True)]
            for own, words in zip(prefixes, numbered, strict=True)
        ]

    def _visit(self, prefixes: Sequence[Prefix]) -> None:
        """Each one's own beginnings are known already, or are among `prefixes`."""
        network, memory = self._network, self._memory
        new = sorted(dict.fromkeys(prefix for prefix in prefixes if prefix not in self._known), key=len)
        if not new:
            return
        last = np.array([prefix[-1] if prefix else EDGE for prefix in new])
        heard = network.listen(memory, last)
        states = np.empty((len(heard), len(new), memory.summary.shape[-1]), np.float32)
        used = (last[:, None] == memory.entries[1]) & (last[:, None] != EDGE)
        places = {prefix: place for place, prefix in enumerate(new)}

        def inherited(prefix: Prefix) -> tuple[Floats, NDArray[np.bool_]]:
            if not prefix:
                return memory.summary[:, 0], used[0]
            place = places.get(prefix[:-1])
            return self._known[prefix[:-1]][:2] if place is None else (states[:, place], used[place])

        _, starts = np.unique([*map(len, new)], return_index=True)
        for level in map(slice, starts, [*starts[1:], None], strict=False):
            parents, parents_used = zip(*map(inherited, new[level]), strict=True)
            states[:, level] = network.advance(np.array(parents).swapaxes(0, 1), heard[:, level])
            used[level] |= np.array(parents_used)
        predicted = network.predict(memory, states, last, used).mean(axis=0)
        words = len(self._vocabulary.words)
        chances = np.full((len(new), len(self._spellings)), 1e-12, np.float32)
        chances[:, :words] = predicted[:, :words]
        chances[:, self._copied] += predicted[:, words:] @ self._copies
        self._known |= zip(new, zip(states.swapaxes(0, 1), used, chances, strict=True), strict=True)
