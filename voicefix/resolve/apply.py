"""Stages 4 and 7 with a bundle's detector and rescorer, in place of training."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

from voicefix.asr.posteriors import PosteriorStore, token_posteriors
from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.query import Query, queries_of
from voicefix.corpus.turn import SPLITS, Turn, previous_turns
from voicefix.errors import NotApplicable
from voicefix.files import write_json, write_jsonl
from voicefix.hyperarticulation.detector import Detector
from voicefix.hyperarticulation.examples import Stages, read_takes
from voicefix.hyperarticulation.features import Take
from voicefix.parallel import parallel_map
from voicefix.rescore.evaluate import ORACLES, score_texts, write_texts
from voicefix.rescore.rescorer import FINAL, Rescorer
from voicefix.resolve.bundle import DETECTOR, RESCORE, Manifest
from voicefix.resolve.effort import with_effort
from voicefix.scoring.wer import word_errors

TURNS_A_BATCH = 250


def apply_detector(model: Path, corpus: Stages, output: Path) -> None:
    manifest = Manifest.read(model)
    if DETECTOR not in manifest.parts:
        raise NotApplicable("the model has no detector")
    if (listens := manifest.front_end.aligner) and not corpus.has_audio:
        raise NotApplicable("the model's detector needs audio")
    detector = Detector.read(model / DETECTOR)
    for split in SPLITS:
        turns = {turn.id: turn for turn in read_decoded_turns(corpus.data, corpus.decode, split)}
        takes = (
            read_takes(corpus, split, turns)
            if listens
            else {n: Take.without_audio(t) for n, t in turns.items()}
        )
        write_jsonl(output / FINAL / split / "pairs.jsonl", _detections([*turns.values()], takes, detector))
    write_json(output / "scores.json", {"aligned_to": corpus.aligned_to if listens else None})


def _detections(
    turns: Sequence[Turn], takes: Mapping[str, Take], detector: Detector
) -> Iterator[dict[str, Any]]:
    for before, turn in zip(previous_turns(turns), turns, strict=True):
        if before and all(own.id in takes and takes[own.id].words for own in (before, turn)):
            found = with_effort(turn, detector, takes[before.id], takes[turn.id])
            stressed = zip(takes[turn.id].words, found.stress or (), strict=False)
            words = [{"word": word.text, "stress": stress} for word, stress in stressed]
            yield {"first": before.id, "second": turn.id, "score": found.effort, "words": words}


def apply_rescorer(
    model: Path, splits: Mapping[str, Sequence[Turn]], posteriors: Path, output: Path, seed: int, jobs: int
) -> None:
    manifest, store = Manifest.read(model), PosteriorStore.find(posteriors)
    if store and store.info.name != manifest.front_end.asr:
        store = None  # its acoustic scores are those of its own recogniser
    rescores, scores = RESCORE in manifest.parts, {}
    for split, turns in splits.items():
        texts = {name: [turn.best for turn in turns] for name in ("first_pass", FINAL)}
        if rescores:
            batches = [*batched(queries_of(turns), TURNS_A_BATCH, strict=False)]
            found = parallel_map(partial(_rescorer, model, store), batches, jobs, "batches of turns")
            texts[FINAL] = [text for batch in found for text in batch]
        texts["oracle"] = [*map(_best_listed, turns)]
        write_texts(output, split, turns, texts)
        if split != "train":
            scores[split] = score_texts(turns, texts, {FINAL: "first_pass"}, splits["train"], seed)
    final = "The given model" if rescores else "The given model, which does not rescore"
    systems = {"first_pass": "First pass", FINAL: final, "oracle": ORACLES["oracle"]}
    record = {"systems": systems, "looking_ahead": {}, "final": FINAL, "skipped": {}, "splits": scores}
    for own in scores.values():  # what the model was trained on is not known here
        own["slices"] = {
            name: value for name, value in own["slices"].items() if not name.startswith("unseen")
        }
    write_json(output / "scores.json", record)


def _best_listed(turn: Turn) -> str:
    if turn.reference is None:
        return turn.best
    return min((entry.text for entry in turn.hypotheses), key=partial(word_errors, turn.reference))


def _rescorer(model: Path, store: PosteriorStore | None) -> Callable[[Sequence[Query]], list[str]]:
    rescorer = Rescorer(model / RESCORE)
    return lambda batch: [rescorer(query, token_posteriors(query.turn, store)) for query in batch]
