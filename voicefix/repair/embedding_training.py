"""Train the embeddings by stochastic neighbour embedding, and score them at finding the word that was said.

Each word has a distribution over the words that it may stand for: those that sound like it, by the weighted
phone distance, and those that the recogniser was seen to write it for. A softmax over negative squared
distances learns to match that.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from torch import Tensor

from voicefix.files import read_jsonl, read_lines, write_json
from voicefix.phonetics.confusions import PhoneConfusions, sound_of
from voicefix.repair.embeddings import NeighbourEmbedder, spell
from voicefix.repair.pairs import read_teachers
from voicefix.simulate.mishearing import DICTIONARY_WORDS, dictionary_sample
from voicefix.training.config import Config
from voicefix.training.loop import Plan, Run, train

NEIGHBOURS, SHORTLIST = 5, 16  # of each word: in a batch, and by the unweighted distance before that
TEMPERATURE = 2.0  # nats of weighted distance
SEEN_SHARE = 0.8  # of a word's distribution, for the confusions that were seen
ROWS_AT_ONCE = 500
MOST_PHONES = 60  # of a word: one run of letters without spaces must not widen a whole batch
TOP = (1, 10)

Confused = Sequence[tuple[str, str, int]]  # said, heard, count


class EmbeddingConfig(Config):
    dictionary_words: NonNegativeInt = DICTIONARY_WORDS
    steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat
    confused_share: float


def train_embeddings(material: Path, output: Path, config: EmbeddingConfig, run: Run) -> None:
    confused = {
        s: [(*row,) for row in read_jsonl(material / f"confused_{s}.jsonl")] for s in ("train", "dev", "test")
    }
    texts = [turn.reference or "" for turn, _ in read_teachers(material)]
    texts += [text for _, text in read_lines(material / "written.txt.gz")]
    known = sorted({*dictionary_sample()[: config.dictionary_words], *" ".join(texts).split()})
    words = known + sorted({heard for _, heard, _ in confused["train"]} - set(known))
    places = {word: place for place, word in enumerate(words)}
    neighbours, targets = _sound_alikes(words, len(known), PhoneConfusions.read(material / "confusions.json"))
    chances = torch.full((len(words),), (1 - config.confused_share) / len(words))
    seen = _add_seen(neighbours, targets, confused["train"], places)
    chances += config.confused_share * seen / seen.sum().clamp(min=1)

    run.start()
    embedder = NeighbourEmbedder().to(run.device)
    graphemes, neighbours, targets = (tensor.to(run.device) for tensor in (spell(words), neighbours, targets))

    def batch_loss(_: int) -> Tensor:
        anchors = torch.multinomial(chances, min(config.batch, len(words))).to(run.device)  # (batch,)
        # The other anchors' neighbours are the words to be far from.
        members, columns = torch.unique(
            torch.column_stack([anchors, neighbours[anchors]]), return_inverse=True
        )
        vectors = embedder(graphemes[members])  # (members, SIZE)
        closeness = _closeness(vectors[columns[:, 0]], vectors)  # (batch, members)
        log_shares = closeness.scatter(1, columns[:, :1], -1e4).log_softmax(dim=1)
        return -(targets[anchors] * log_shares.gather(1, columns[:, 1:])).sum(dim=1).mean()

    optimiser = torch.optim.AdamW(embedder.parameters())
    steps = max(10, config.steps)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, config.learning_rate, total_steps=steps, pct_start=0.15
    )
    train(embedder, Plan("embeddings", steps, batch_loss, optimiser, schedule, gradient_limit=5.0), run)
    embedder.standardise(words)
    embedder.write(output)
    in_train = {row[:2] for row in confused["train"]}
    scores = {split: _score(embedder, known, confused[split], in_train) for split in ("dev", "test")}
    write_json(output / "retrieval.json", scores)


def _closeness(queries: Tensor, vectors: Tensor) -> Tensor:
    """Negative squared distances, but for a constant in each row."""
    return 2 * queries @ vectors.T - vectors.square().sum(dim=1)


def _sound_alikes(words: Sequence[str], known: int, confusions: PhoneConfusions) -> tuple[Tensor, Tensor]:
    """(words, NEIGHBOURS) twice: the nearest other words among the first `known`, and a share for each."""
    sounds = [sound_of(word)[:MOST_PHONES] for word in words]
    neighbours, costs = [], []
    for start in range(0, len(words), ROWS_AT_ONCE):
        own = sounds[start : start + ROWS_AT_ONCE]
        edits = cdist(own, sounds[:known], scorer=Levenshtein.distance, dtype=np.uint8, score_cutoff=9)
        # Sorting by a key that holds the place breaks ties alike on every processor.
        keys = torch.from_numpy(edits).int() * known + torch.arange(known, dtype=torch.int32)
        shortlist = keys.topk(min(SHORTLIST, known), largest=False).indices.numpy()
        said, heard = [sounds[place] for place in shortlist.flat], np.repeat(own, shortlist.shape[1]).tolist()
        weighted = confusions.distances(said, heard).reshape(shortlist.shape)
        weighted[shortlist == start + np.arange(len(own))[:, None]] = 1e4
        nearest = np.argsort(weighted, axis=1, kind="stable")[:, :NEIGHBOURS]
        neighbours.append(np.take_along_axis(shortlist, nearest, axis=1))
        costs.append(np.take_along_axis(weighted, nearest, axis=1))
    shares = torch.from_numpy(-np.concatenate(costs) / TEMPERATURE).softmax(dim=1)
    return torch.from_numpy(np.concatenate(neighbours)), shares


def _add_seen(neighbours: Tensor, targets: Tensor, confused: Confused, places: dict[str, int]) -> Tensor:
    """Put what was really said in place of the farthest neighbours. Return a weight for each word."""
    by_heard = defaultdict(list)
    for said, heard, count in confused:
        by_heard[places[heard]].append((count, places[said]))
    weights = torch.zeros(len(neighbours))
    for row, found in by_heard.items():
        counts, columns = torch.tensor(sorted(found)[-max(1, neighbours.shape[1] - 2) :]).T
        neighbours[row, -len(columns) :] = columns
        targets[row] *= 1 - SEEN_SHARE
        targets[row, -len(columns) :] = SEEN_SHARE * counts / counts.sum()
        weights[row] = counts.sum().sqrt()
    return weights


def _score(
    embedder: NeighbourEmbedder, known: Sequence[str], confused: Confused, in_train: set[tuple[str, str]]
) -> dict[str, Any]:
    """How often the word said is among the nearest to the word heard. Each pair counts once."""
    vocabulary = sorted({*known, *(said for said, _, _ in confused)})
    places, vectors = {word: place for place, word in enumerate(vocabulary)}, embedder.embed(vocabulary)
    hits: dict[str, list[NDArray]] = {"embeddings": [], "letters": []}
    for start in range(0, len(confused), ROWS_AT_ONCE):
        said, heard, _ = zip(*confused[start : start + ROWS_AT_ONCE], strict=True)
        distances = {
            "embeddings": -_closeness(embedder.embed(heard), vectors).numpy(),
            "letters": cdist(heard, vocabulary, scorer=Levenshtein.distance, dtype=np.float32),
        }
        for method, table in distances.items():
            hits[method] += _hits(
                table, [places[word] for word in said], [places.get(word) for word in heard]
            )
    unseen = np.array([row[:2] not in in_train for row in confused], bool)
    slices = {
        name: {"pairs": int(members.sum())}
        | {method: (100 * np.array(own)[members].mean(axis=0)).tolist() for method, own in hits.items()}
        for name, members in (("all", np.ones_like(unseen)), ("unseen", unseen))
        if members.any()
    }
    return {"vocabulary": len(vocabulary), "top": TOP, "slices": slices}


def _hits(distances: NDArray, said: Sequence[int], heard: Sequence[int | None]) -> Iterator[NDArray]:
    """For each row and each of TOP, the chance of a hit when ties are broken at random."""
    for row, truth, itself in zip(distances, said, heard, strict=True):
        if itself is not None:
            row[itself] = np.inf  # it is known to be wrong
        yield np.clip((np.array(TOP) - (row < row[truth]).sum()) / (row == row[truth]).sum(), 0, 1)
