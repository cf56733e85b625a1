"""The turns of test that a task fixed or broke, and why."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import kaldialign

from voicefix.corpus.kaldi import read_text
from voicefix.corpus.turn import Turn, previous_turns
from voicefix.files import read_json, read_jsonl
from voicefix.scoring.wer import word_errors

Change = dict[str, Any]


def of_rescoring(turns: Sequence[Turn], folder: Path) -> Iterator[Change]:
    titles = read_json(folder / "scores.json")["systems"]
    texts = {name: read_text(folder / name / "test" / "text") for name in titles}
    for turn in turns:
        text = texts["final"][turn.id]
        row = next(name for name in titles if texts[name][turn.id] == text)
        listed = [hypothesis.text for hypothesis in turn.hypotheses]
        origin = f"Entry {listed.index(text) + 1} of the list" if text in listed else "A new candidate"
        reason = f"{origin}, first chosen by the row {row} ({titles[row]})"
        yield from _change("rescoring", turn.id, turn.reference, turn.best, text, reason)


def of_repair(turns: Sequence[Turn], folder: Path) -> Iterator[Change]:
    path = folder / "final" / "test" / "rewrites.jsonl"
    if not path.exists():  # train may teach too little for a `final`
        return
    rewrites = {own["id"]: own for own in read_jsonl(path) if own["applied"]}
    for first, second in zip(previous_turns(turns), turns, strict=True):
        if first and (own := rewrites.get(second.id)):
            reason = f"The next turn was heard as “{second.best}”; score {own['score']:.2f}"
            yield from _change("repair", first.id, first.reference, first.best, own["rewrite"], reason)


def of_resolver(_: Sequence[Turn], folder: Path) -> Iterator[Change]:
    for own in read_jsonl(folder / "test" / "answers.jsonl"):
        reason = "Taken as {relation} with confidence {confidence:.2f}; the truth is {true_relation}".format(
            **own
        )
        yield from _change("resolver", own["id"], own["true_request"], own["text"], own["request"], reason)


def _change(
    task: str, turn_id: str, meant: str | None, before: str, after: str, reason: str
) -> Iterator[Change]:
    """Nothing, if there are as many errors as before."""
    if meant is not None and (gain := word_errors(meant, before) - word_errors(meant, after)):
        # Each text as [meant word, its word], with "" for a gap.
        aligned = {
            name: kaldialign.align(meant.split(), text.split(), "")
            for name, text in (("before", before), ("after", after))
        }
        yield {"id": turn_id, "task": task, "gain": gain, "meant": meant, **aligned, "reason": reason}
