"""Follow a dialog's request from turn to turn."""

from pathlib import Path

from voicefix.corpus.turn import Turn
from voicefix.resolve.bundle import DECISION, REPAIR, STEER
from voicefix.resolve.decision import Decision, Verdict
from voicefix.resolve.evidence import Examiner, is_follow_up
from voicefix.resolve.request import Request


class Follower:
    def __init__(self, bundle: Path) -> None:
        self._decide = Decision.read(bundle / DECISION)
        self._examine = Examiner(bundle / REPAIR, bundle / STEER, self._decide.reply_words)

    def __call__(self, request: Request | None, turn: Turn, text: str) -> tuple[Verdict, Request]:
        """`request` is None at the start of a dialog. `text` is the turn after rescoring."""
        verdict = Verdict("new", text, 1.0)
        if request is None:
            return verdict, Request.of(turn, text)
        if is_follow_up(request, text):
            verdict = self._decide(self._examine(request, turn, text))
        return verdict, request.followed_by(turn, text, verdict.relation, verdict.request)
