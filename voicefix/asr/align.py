"""Stage 2: time the words of every turn of a corpus."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from voicefix.asr.posteriors import PosteriorStore
from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.kaldi import write_text
from voicefix.corpus.manifests import write_turns
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.corpus.word_times import write_ctm, write_textgrids
from voicefix.errors import NotApplicable
from voicefix.files import write_lines
from voicefix.jobs.shards import Shards
from voicefix.scoring.wer import word_errors

log = logging.getLogger(__name__)

FAILURES_SHOWN = 5
NO_AUDIO = "it has no readable audio"


def align_corpus(
    data: Path, decode: Path, posteriors: Path, output: Path, align_to: str, shards: Shards
) -> None:
    splits = {split: read_decoded_turns(data, decode, split) for split in SPLITS}
    turns = [turn for split in SPLITS for turn in splits[split]]
    results = {turn.id: _as_given(turn) for turn in turns}
    if store := PosteriorStore.find(posteriors):
        pending = [turn for turn in turns if turn.words is None]
        found = shards.map(partial(_TurnAligner, store, align_to), pending, "aligning")
        results |= zip((turn.id for turn in pending), found, strict=True)
    elif all(turn.words is None for turn in turns):
        has_audio = any(turn.audio for turn in turns)
        raise NotApplicable("there is no aligner" if has_audio else "the corpus has no audio")
    else:
        align_to = "hypothesis"
    if any(map(_follow_the_references, splits.values())):
        log.info("the corpus's word times are those of its references")
        align_to = "reference"
    timed: dict[str, Turn] = {}
    failures: dict[str, str] = {}
    for turn, result in zip(turns, results.values(), strict=True):
        if isinstance(result, str):
            level = logging.WARNING if len(failures) < FAILURES_SHOWN else logging.DEBUG
            log.log(level, "turn %s is not aligned: %s", turn.id, result)
            failures[turn.id] = result
        else:
            timed[turn.id] = result
    if failures:
        log.warning(
            "%d of %d turns are not aligned; each split's `failed` lists them", len(failures), len(turns)
        )
    write_lines(output / "aligned_to", [align_to])
    for split in SPLITS:
        aligned = [timed.get(turn.id, turn) for turn in splits[split]]
        write_turns(output / split, aligned)
        write_ctm(output / split / "ctm", aligned)
        write_textgrids(output / split / "textgrids", aligned)
        write_text(output / split / "failed", {t.id: failures[t.id] for t in aligned if t.id in failures})


def _as_given(turn: Turn) -> Turn | str:
    if turn.words is None:
        return NO_AUDIO
    return turn if turn.words or not turn.best else "the corpus's word times leave it out"


def _follow_the_references(turns: Sequence[Turn]) -> bool:
    """Whether given times would tell a later stage what was said, where the first pass did not hear it."""
    votes = 0
    for turn in turns:
        if turn.words and turn.reference not in (None, turn.best):
            timed = " ".join(word.text for word in turn.words)
            votes += 1 if word_errors(timed, turn.reference or "") < word_errors(timed, turn.best) else -1
    return votes > 0


class _TurnAligner:
    def __init__(self, store: PosteriorStore, align_to: str) -> None:
        from voicefix.asr.aligner import Aligner  # only workers pay for importing torch

        self._aligner = Aligner(store.folder)
        self._store, self._align_to = store, align_to

    def __call__(self, turn: Turn) -> Turn | str:
        """The turn with its times, or why there are none."""
        from voicefix.asr.aligner import AlignmentFailure

        text = turn.reference if self._align_to == "reference" else turn.best
        if turn.audio is None or not len((posteriors := self._store.load(turn.audio)).tokens):
            return NO_AUDIO
        if text is None:
            return "it has no reference"
        try:
            words, phones = self._aligner.align(posteriors, text, turn.audio.duration)
        except AlignmentFailure as failure:
            return str(failure)
        return replace(turn, words=words, phones=phones)
