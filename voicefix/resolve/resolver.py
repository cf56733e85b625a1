"""The resolver as it is served: turns in, one at a time, and an answer for each."""

import math
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from voicefix.corpus.query import Query
from voicefix.corpus.turn import Turn
from voicefix.corpus.turn_line import Relation, TurnLine, causes, check_order
from voicefix.errors import InputError
from voicefix.hyperarticulation.detector import Detector
from voicefix.hyperarticulation.features import NO_WORDS, Take, compare_takes
from voicefix.resolve import MOST_DIALOGS
from voicefix.resolve.bundle import DETECTOR, RESCORE, Manifest
from voicefix.resolve.follower import Follower
from voicefix.resolve.request import Request
from voicefix.shipped import ENGLISH
from voicefix.training.logistic import Array

if TYPE_CHECKING:
    from voicefix.resolve.listener import Listener


@dataclass(frozen=True)
class Answer:
    id: str
    dialog: str
    text: str  # this turn, after rescoring
    relation: Relation
    request: str  # what the assistant should act on
    confidence: float  # the probability that the relation is right


@dataclass(frozen=True, slots=True)
class _Dialog:
    turns: int
    start: float | None  # of its last turn that had one
    query: Query
    take: Take
    request: Request


class Resolver:
    """Not to be shared between threads."""

    def __init__(
        self, model: Path | str = ENGLISH, asr: str | None = None, most_dialogs: int = MOST_DIALOGS
    ) -> None:
        """`model` is one that stage 8 wrote. `asr` decodes audio in place of the model's own recogniser.

        Beyond `most_dialogs`, the dialog that has been silent longest is forgotten.
        """
        self._folder, self._most_dialogs = Path(model), most_dialogs
        self._manifest = Manifest.read(self._folder)
        self._asr = asr or self._manifest.front_end.asr
        self._follow = Follower(self._folder)
        self._rescore = None
        if RESCORE in self._manifest.parts:
            from voicefix.rescore.rescorer import Rescorer  # the shipped model starts sooner without it

            self._rescore = Rescorer(self._folder / RESCORE)
        self._dialogs: OrderedDict[str, _Dialog] = OrderedDict()

    def __call__(
        self,
        dialog: str,
        text: str | None = None,
        *,
        nbest: Sequence[tuple[str, float]] | None = None,
        audio: Path | str | None = None,
        prompt: str | None = None,
        start: float | None = None,
        end: float | None = None,
        id: str | None = None,
    ) -> Answer:
        """The arguments are the fields of `turns.jsonl`. After an InputError, the dialog is as it was."""
        entries = None if nbest is None else [{"text": words, "score": score} for words, score in nbest]
        fields = {"dialog": dialog, "id": id, "text": text, "nbest": entries, "audio": audio and str(audio)}
        try:
            line = TurnLine.model_validate(fields | {"prompt": prompt, "start": start, "end": end})
        except ValidationError as error:
            raise InputError("; ".join(causes(error))) from None
        return self.answer(line)

    def answer(self, line: TurnLine, folder: Path = Path()) -> Answer:
        """`folder` is what the path of the line's audio is relative to."""
        before = self._dialogs.get(line.dialog)
        number, start = (before.turns + 1, before.start) if before else (1, None)
        check_order(line.start, start)
        turn = line.to_turn(number, self._manifest.conventions.normalise)
        turn, take, log_posteriors = self._hear(turn, folder / line.audio if line.audio else None)
        query = before.query.followed_by(turn) if before else Query(turn)
        if context := before if query.previous else None:
            query = replace(query, turn=self._detect(turn, context.take, take))
        text = self._rescore(query, log_posteriors) if self._rescore else turn.best
        verdict, request = self._follow(context.request if context else None, query.turn, text)

        kept = query if self._rescore else Query(query.turn)  # only rescoring reads further back
        self._dialogs[line.dialog] = _Dialog(
            number, start if turn.start is None else turn.start, kept, take, request
        )
        self._dialogs.move_to_end(line.dialog)
        if len(self._dialogs) > self._most_dialogs:
            self._dialogs.popitem(last=False)
        return Answer(turn.id, turn.dialog, text, *verdict)

    def forget(self, dialog: str) -> None:
        """End a dialog: its next turn is taken as a first."""
        self._dialogs.pop(dialog, None)

    def _hear(self, turn: Turn, path: Path | None) -> tuple[Turn, Take, Array | None]:
        """The turn with its list, what the detector reads of it, and the posteriors that rescoring may."""
        front_end = self._manifest.front_end
        detects = DETECTOR in self._manifest.parts
        take = Take.without_audio(turn) if detects and not front_end.aligner else NO_WORDS
        measures = detects and front_end.aligner
        if path is None or not (turn.nbest is None or measures):
            return turn, take, None
        from voicefix.corpus.audio import with_audio

        if (audio := with_audio(turn, path).audio) is None:
            return turn, take, None
        posteriors = None
        if turn.nbest is None:
            nbest, posteriors = self._listener.decode(audio)
            turn = replace(turn, nbest=nbest)
        if measures:
            take = self._listener.measure(audio, turn.best, posteriors)
        return turn, take, posteriors.tokens if posteriors and self._asr == front_end.asr else None

    def _detect(self, turn: Turn, first: Take, second: Take) -> Turn:
        if not first.words or not second.words or not (comparison := compare_takes(first, second)).pairs:
            return turn
        # Rounded as stage 4 stores them.
        found = zip(comparison.pairs, self._detector.stress(comparison.stress_features).tolist(), strict=True)
        stress = {place: round(value, 4) for (_, place), value in found if math.isfinite(value)}
        return replace(
            turn,
            effort=round(self._detector.effort(comparison), 4),
            stress=tuple(map(stress.get, range(len(second.words)))) if stress else None,
        )

    @cached_property
    def _detector(self) -> Detector:
        return Detector.read(self._folder / DETECTOR)

    @cached_property
    def _listener(self) -> Listener:
        from voicefix.resolve.listener import Listener

        return Listener(replace(self._manifest.front_end, asr=self._asr), self._folder)
