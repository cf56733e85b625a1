"""Another corpus's turns, as further training data."""

import logging
from collections.abc import Sequence

from voicefix.corpus.turn import Turn

log = logging.getLogger(__name__)


def apart_from(extra: Sequence[Turn], held_out: Sequence[Turn]) -> list[Turn]:
    """Two corpora can be views of the same calls, split differently."""
    known = {(turn.id, turn.reference) for turn in held_out}
    shared = {turn.dialog for turn in extra if (turn.id, turn.reference) in known}
    if shared:
        log.warning(
            "%d extra training dialogs are left out, since dev or test holds turns of theirs", len(shared)
        )
    return [turn for turn in extra if turn.dialog not in shared]
