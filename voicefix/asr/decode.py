"""Stage 1's search: give every turn of a corpus its first-pass list."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

from voicefix.asr.lattices.k2_process import find_k2
from voicefix.asr.lattices.search import LatticeSearch
from voicefix.asr.posteriors import PosteriorStore
from voicefix.asr.search import search
from voicefix.corpus.conventions import Conventions
from voicefix.corpus.first_pass import write_lists
from voicefix.corpus.folds import FOLDS, assign_folds
from voicefix.corpus.lattice import Lattice
from voicefix.corpus.manifests import read_info, read_turns
from voicefix.corpus.text import Normaliser
from voicefix.corpus.turn import SPLITS, Audio, Hypothesis, Turn, distinct
from voicefix.errors import InputError
from voicefix.files import write_lines
from voicefix.jobs.shards import Shards
from voicefix.lm.estimate import write_arpa
from voicefix.lm.given import GivenLanguageModel
from voicefix.lm.model import LanguageModel

log = logging.getLogger(__name__)

LM_ORDER = 3


@dataclass(frozen=True)
class SearchOptions:
    search: str  # beam or k2
    nbest: int
    beam: int
    lm: str  # none, train or an ARPA file
    lm_weight: float
    lattice_beam: float
    k2_python: str | None


def decode_corpus(data: Path, posteriors: Path, output: Path, options: SearchOptions, shards: Shards) -> None:
    if options.lm not in ("none", "train") and not Path(options.lm).is_file():
        raise InputError(f"--lm takes none, train or an ARPA file, and there is no file {options.lm}")
    if options.search == "k2" and (options.lm == "none" or options.lm_weight <= 0):
        raise InputError("--search k2 needs --lm train or an ARPA file, and an --lm-weight above 0")
    splits = {split: read_turns(data / split) for split in SPLITS}
    turns = [turn for split in SPLITS for turn in splits[split]]
    pending = [turn for turn in turns if turn.audio and turn.nbest is None]
    sources = [read_info(data).lists] if any(turn.nbest is not None for turn in turns) else []
    decoded: dict[str, Turn] = {}
    if pending:
        store, normalise = PosteriorStore(posteriors), Conventions.read(data).normalise
        arpa_files = _language_models(options.lm, turns, splits["train"], output / "lm")
        work = [(turn.audio, arpa_files.get(turn.id)) for turn in pending if turn.audio]
        if options.search == "k2":
            own = options.lm_weight, options.lattice_beam, normalise, output / "graphs"
            lattices = LatticeSearch(store, find_k2(options.k2_python), *own)(
                [(audio, arpa) for audio, arpa in work if arpa], shards
            )
            found = (_with_lattice(*pair, options.nbest) for pair in zip(pending, lattices, strict=True))
        else:
            lists = shards.map(partial(_Searcher, store, options, normalise), work, "searching")
            found = (replace(turn, nbest=own) for turn, own in zip(pending, lists, strict=True))
        decoded = {turn.id: turn for turn in found}
        sources.append(_describe(store, options))
    elif options.lm != "none":
        log.warning("--search and --lm have no effect: the corpus brings its own lists")
    for split in SPLITS:
        write_lists(output / split, [decoded.get(turn.id, turn) for turn in splits[split]])
    write_lines(output / "first_pass", ["; for other turns, ".join(sources)])


def _with_lattice(turn: Turn, lattice: Lattice | None, nbest: int) -> Turn:
    if lattice is None:
        log.warning("turn %s counts as empty: no path through the graph fits it", turn.id)
        return replace(turn, nbest=())
    # Twice as many, since normalising can make two paths one text.
    paths = islice(lattice.paths(), 2 * nbest)
    entries = (Hypothesis(text, *(round(score, 4) for score in scores)) for text, *scores in paths)
    return replace(turn, nbest=distinct(entries)[:nbest], lattice=lattice)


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
    source = " from k2's lattices" if options.search == "k2" else ""
    return f"{store.info.name} ({store.info.precision}) with {lm}, {options.nbest}-best lists{source}"


class _Searcher:
    def __init__(self, store: PosteriorStore, options: SearchOptions, normalise: Normaliser) -> None:
        self._store, self._options, self._normalise = store, options, normalise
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
