"""A turn together with the dialog before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from voicefix.corpus.turn import CONTEXT_SECONDS, Turn, seconds_between

TURNS_REMEMBERED = 8


@dataclass(frozen=True)
class Query:
    turn: Turn
    earlier: tuple[Turn, ...] = ()  # the latest first; none has its reference

    @property
    def previous(self) -> Turn | None:
        return self.earlier[0] if self.earlier else None

    def blind(self) -> Query:
        return Query(self.turn.blind(), self.earlier)

    def followed_by(self, turn: Turn) -> Query:
        """A pause of over five minutes ends the context."""
        if seconds_between(self.turn, turn) > CONTEXT_SECONDS:
            return Query(turn)
        return Query(turn, (self.turn.blind(), *self.earlier)[:TURNS_REMEMBERED])


def queries_of(turns: Sequence[Turn]) -> list[Query]:
    """`turns` are in spoken order. Dialogs may be interleaved."""
    latest: dict[str, Query] = {}
    queries = []
    for turn in turns:
        latest[turn.dialog] = latest[turn.dialog].followed_by(turn) if turn.dialog in latest else Query(turn)
        queries.append(latest[turn.dialog])
    return queries
