"""One system's texts, as Kaldi `text`, sclite's `trn`, CTM and Lhotse manifests."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from voicefix.corpus.kaldi import write_text
from voicefix.corpus.manifests import write_turns
from voicefix.corpus.turn import Turn, Word
from voicefix.corpus.word_times import write_ctm
from voicefix.files import write_lines
from voicefix.scoring.differences import differences


def export_results(turns: Sequence[Turn], texts: Mapping[str, str], folder: Path) -> None:
    """`turns` have stage 2's word times, if there are any."""
    references = {turn.id: turn.reference for turn in turns if turn.reference is not None}
    write_text(folder / "text", texts)
    write_text(folder / "reference", references)
    # sclite refuses a hypothesis that has no reference.
    for name, own in {
        "hyp.trn": {key: texts[key] for key in references or texts},
        "ref.trn": references,
    }.items():
        write_lines(folder / name, (f"{own[key]} ({key})".lstrip() for key in sorted(own)))
    results = [
        replace(
            turn,
            reference=texts[turn.id],
            words=retimed(turn, texts[turn.id].split()),
            phones=None,
            labels={},
        )
        for turn in turns
    ]
    write_turns(folder, results)
    write_ctm(folder / "ctm", results)


def retimed(turn: Turn, words: Sequence[str]) -> tuple[Word, ...]:
    """A word that stage 2 timed keeps its time. The others share that of the words which they replace."""
    timed = turn.words or ()
    length = (
        turn.audio.duration if turn.audio else (turn.end or 0) - turn.start if turn.start is not None else 0
    )
    result, done = list[Word](), 0
    for start, end, new_start, new_end in differences([word.text for word in timed], words):
        result += timed[done:start]
        if end > start:
            span = timed[start].start, timed[end - 1].end
        else:  # new words go into the pause, however short
            span = timed[start - 1].end if start else 0, timed[end].start if end < len(timed) else length
        result += _spread(words[new_start:new_end], span[0], max(span))
        done = end
    return (*result, *timed[done:])


def _spread(words: Sequence[str], start: float, end: float) -> Iterator[Word]:
    edges = [round(start + (end - start) * place / max(1, len(words)), 3) for place in range(len(words) + 1)]
    return map(Word, words, edges, edges[1:], strict=False)
