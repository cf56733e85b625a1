"""What the rescorer's models learn from, as a whole and without each fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from voicefix.corpus.detections import read_detected_turns
from voicefix.corpus.extra import apart_from
from voicefix.corpus.first_pass import read_other_lists, with_lattices
from voicefix.corpus.folds import FOLDS, assign_folds
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.pairs import read_pairs
from voicefix.corpus.query import Query, queries_of
from voicefix.corpus.turn import Turn
from voicefix.corpus.written import read_written
from voicefix.errors import NotApplicable
from voicefix.guess.lists import score_scale

LONGEST_TURN, LONGEST_TEXT = 100, 1500  # words and characters; a longer turn's list is only reordered
WITHOUT = (None, *range(FOLDS))  # the fold that each set of models has not seen
OWN, OTHER_LISTS, EXTRA = range(3)  # this corpus's train; a second recogniser's lists for it; another corpus


@dataclass(frozen=True)
class Lesson:
    query: Query  # with its reference
    origin: int
    fold: int


@dataclass(frozen=True)
class Lessons:
    items: list[Lesson]
    scale: float  # of the lists' scores
    written: list[str]

    def without(self, fold: int | None) -> Lessons:
        return replace(self, items=[lesson for lesson in self.items if lesson.fold != fold])

    def queries(self, *origins: int) -> list[Query]:
        """Those short enough to learn from."""
        return [item.query for item in self.items if item.origin in origins and within_limit(item.query.turn)]

    @property
    def heard(self) -> list[Turn]:
        """With every list that there is for each."""
        return [query.turn for query in self.queries(OWN, OTHER_LISTS, EXTRA)]

    @property
    def references(self) -> list[str]:
        """Each turn's once."""
        return [item.query.turn.reference or "" for item in self.items if item.origin != OTHER_LISTS]


def within_limit(turn: Turn) -> bool:
    texts = (turn.reference or "", *(hypothesis.text for hypothesis in turn.hypotheses))
    return all(text.count(" ") < LONGEST_TURN and len(text) <= LONGEST_TEXT for text in texts)


def folder_name(without: int | None) -> str:
    return "all" if without is None else f"without_{without}"


def read_turns_to_rescore(data: Path, decode: Path, detections: Path | None, split: str) -> list[Turn]:
    return with_lattices(read_detected_turns(data, decode, detections, split), decode, split)


def read_lessons(data: Path, decode: Path, detections: Path | None, extra: Sequence[Path] | None) -> Lessons:
    """`extra` holds the same three folders of another corpus."""
    train = read_turns_to_rescore(data, decode, detections, "train")
    if not train and read_pairs(data / "test"):
        raise NotApplicable("the corpus has only labelled pairs, and no train split")
    more = []
    if extra:
        held_out = [*read_turns(data / "dev"), *read_turns(data / "test")]
        more = apart_from(read_detected_turns(extra[0], extra[1], extra[2], "train"), held_out)
    written = [request.text for request in read_written(data / "train")]
    return make_lessons(train, read_other_lists(data, train), more, written)


def make_lessons(
    train: Sequence[Turn], other: Sequence[Turn] = (), extra: Sequence[Turn] = (), written: Sequence[str] = ()
) -> Lessons:
    scale = score_scale(train)
    # The extra corpus may itself be a second view of train.
    heard = {(turn.id, turn.nbest) for turn in (*train, *other)}
    repeated = {turn.dialog for turn in extra if (turn.id, turn.nbest) in heard}
    extra = [turn for turn in extra if turn.dialog not in repeated]
    found = [
        (query, origin)
        for origin, turns in (
            (OWN, train),
            (OTHER_LISTS, _rescaled(other, scale)),
            (EXTRA, _rescaled(extra, scale)),
        )
        for query in queries_of(turns)
        if query.turn.reference is not None
    ]
    folds = assign_folds([query.turn for query, _ in found])
    return Lessons([Lesson(*pair, fold) for pair, fold in zip(found, folds, strict=True)], scale, [*written])


def _rescaled(turns: Sequence[Turn], scale: float) -> list[Turn]:
    factor = scale / score_scale(turns)
    return [replace(t, nbest=tuple(replace(h, score=factor * h.score) for h in t.hypotheses)) for t in turns]
