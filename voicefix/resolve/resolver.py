"""The resolver as it is served: turns in, one at a time, and an answer for each."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from voicefix import language
from voicefix.asr.defaults import NO_MODEL
from voicefix.corpus.query import Query
from voicefix.corpus.turn import Turn
from voicefix.corpus.turn_line import Relation, TurnLine, causes, check_order
from voicefix.errors import InputError
from voicefix.hyperarticulation.detector import Detector
from voicefix.hyperarticulation.features import NO_WORDS, Take
from voicefix.resolve import MOST_DIALOGS
from voicefix.resolve.bundle import DETECTOR, RESCORE, Manifest
from voicefix.resolve.effort import with_effort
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
        self._language = language.Language.read(self._folder / language.FILE)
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
        language.use(self._language)
        before = self._dialogs.get(line.dialog)
        number, start = (before.turns + 1, before.start) if before else (1, None)
        check_order(line.start, start)
        turn = line.to_turn(number, self._manifest.conventions.normalise)
        turn, take, log_posteriors = self._hear(turn, line, folder)
        query = before.query.followed_by(turn) if before else Query(turn)
        context = before if query.previous else None
        if context and context.take.words and take.words:
            query = replace(query, turn=with_effort(turn, self._detector, context.take, take))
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

    def _hear(self, turn: Turn, line: TurnLine, folder: Path) -> tuple[Turn, Take, Array | None]:
        """The turn with its list, what the detector reads of it, and the posteriors that rescoring may."""
        front_end = self._manifest.front_end
        detects = DETECTOR in self._manifest.parts
        take = Take.without_audio(turn) if detects and not front_end.aligner else NO_WORDS
        measures = detects and front_end.aligner
        if not line.audio or not (turn.nbest is None or measures):
            return turn, take, None
        from voicefix.corpus.audio import Span, with_audio

        span = Span(line.audio_start or 0.0, line.audio_end, line.audio_channel)
        if (audio := with_audio(turn, folder / line.audio, span).audio) is None:
            return turn, take, None
        posteriors = None
        if turn.nbest is None:
            if self._asr == NO_MODEL:
                raise InputError("the model has no recogniser for its language; name one with --asr")
            nbest, posteriors = self._listener.decode(audio)
            turn = replace(turn, nbest=nbest)
        if measures:
            take = self._listener.measure(audio, turn.best, posteriors)
        return turn, take, posteriors.tokens if posteriors and self._asr == front_end.asr else None

    @cached_property
    def _detector(self) -> Detector:
        return Detector.read(self._folder / DETECTOR)

    @cached_property
    def _listener(self) -> Listener:
        from voicefix.resolve.listener import Listener

        front_end = replace(self._manifest.front_end, asr=self._asr)
        return Listener(front_end, self._folder, self._manifest.conventions.normalise)
