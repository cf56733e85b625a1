"""Stage 1's search: give every turn of a corpus its first-pass list."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from voicefix.asr.posteriors import PosteriorStore
from voicefix.asr.search import search
from voicefix.corpus.conventions import Conventions
from voicefix.corpus.first_pass import write_lists
from voicefix.corpus.folds import FOLDS, assign_folds
from voicefix.corpus.manifests import read_info, read_turns
from voicefix.corpus.turn import SPLITS, Audio, Hypothesis, Turn
from voicefix.errors import InputError
from voicefix.files import write_lines
from voicefix.lm.estimate import write_arpa
from voicefix.lm.given import GivenLanguageModel
from voicefix.lm.model import LanguageModel
from voicefix.parallel import parallel_map

log = logging.getLogger(__name__)

LM_ORDER = 3


@dataclass(frozen=True)
class SearchOptions:
    nbest: int
    beam: int
    lm: str  # none, train or an ARPA file
    lm_weight: float


def decode_corpus(data: Path, posteriors: Path, output: Path, options: SearchOptions, jobs: int) -> None:
    if options.lm not in ("none", "train") and not Path(options.lm).is_file():
        raise InputError(f"--lm takes none, train or an ARPA file, and there is no file {options.lm}")
    splits = {split: read_turns(data / split) for split in SPLITS}
    turns = [turn for split in SPLITS for turn in splits[split]]
    pending = {turn.id: turn.audio for turn in turns if turn.audio and turn.nbest is None}
    sources = [read_info(data).lists] if any(turn.nbest is not None for turn in turns) else []
    lists: dict[str, tuple[Hypothesis, ...]] = {}
    if pending:
        store = PosteriorStore(posteriors)
        arpa_files = _language_models(options.lm, turns, splits["train"], output / "lm")
        work = [(audio, arpa_files.get(turn_id)) for turn_id, audio in pending.items()]
        results = parallel_map(
            partial(_Searcher, store, options, Conventions.read(data)), work, jobs, "searching"
        )
        lists = dict(zip(pending, results, strict=True))
        sources.append(_describe(store, options))
    elif options.lm != "none":
        log.warning("--lm has no effect: the corpus brings its own lists")
    for split in SPLITS:
        write_lists(output / split, [replace(t, nbest=lists.get(t.id, t.nbest)) for t in splits[split]])
    write_lines(output / "first_pass", ["; for other turns, ".join(sources)])


def _language_models(lm: str, turns: Sequence[Turn], train: Sequence[Turn], folder: Path) -> dict[str, Path]:
    """The ARPA file for each turn. A training turn gets a model that has not seen its fold."""
    if lm != "train":
        return {} if lm == "none" else {turn.id: Path(lm) for turn in turns}
    if not any(turn.reference for turn in train):
        raise InputError("--lm train needs references in the train split")
    folds = dict(zip((turn.id for turn in train), assign_folds(train), strict=True))
    paths = {None: folder / "train.arpa"} | {
        fold: folder / f"without_fold{fold}.arpa" for fold in range(FOLDS)
    }
    for fold, path in paths.items():
        write_arpa(
            path, [t.reference for t in train if t.reference is not None and folds[t.id] != fold], LM_ORDER
        )
    return {turn.id: paths[folds.get(turn.id)] for turn in turns}


def _describe(store: PosteriorStore, options: SearchOptions) -> str:
    named = {"none": "no language model", "train": f"a {LM_ORDER}-gram of train's references"}
    lm = named.get(options.lm, f"the language model {Path(options.lm).name}")
    return f"{store.info.name} ({store.info.precision}) with {lm}, {options.nbest}-best lists"


class _Searcher:
    def __init__(self, store: PosteriorStore, options: SearchOptions, conventions: Conventions) -> None:
        self._store, self._options, self._normalise = store, options, conventions.normalise
        self._load_lm = cache(LanguageModel if options.lm == "train" else GivenLanguageModel)

    def __call__(self, job: tuple[Audio, Path | None]) -> tuple[Hypothesis, ...]:
        audio, arpa = job
        info, options = self._store.info, self._options
        lm = self._load_lm(arpa) if arpa else None
        log_posteriors = self._store.load(audio).tokens
        return search(
            log_posteriors,
            info.pieces,
            info.blank,
            options.nbest,
            options.beam,
            lm,
            options.lm_weight,
            self._normalise,
        )
