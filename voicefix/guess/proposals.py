"""Texts that a turn's list lacks: edits of its best entry, and transcripts known from train."""

from collections.abc import Mapping
from heapq import nlargest

from voicefix.guess.edits import Editor, list_edits
from voicefix.guess.expectation import Expectation
from voicefix.guess.knowledge import Knowledge
from voicefix.phonetics.confusions import sound_of

KNOWN_TEXTS = 5


class Proposer:
    def __init__(self, knowledge: Knowledge, edited_texts: int) -> None:
        self._knowledge, self._editor, self._edited_texts = knowledge, Editor(knowledge), edited_texts

    def __call__(self, posteriors: Mapping[str, float], expected: Expectation) -> list[str]:
        """The list's own entries come first."""
        words, editor = next(iter(posteriors)).split(), self._editor
        edits = [*editor.learned_edits(words), *editor.sound_alikes(words), *list_edits(words, posteriors)]
        edited = editor.combine(words, edits, self._edited_texts)
        return list(
            dict.fromkeys([*posteriors, *edited, *known_texts(posteriors, expected, self._knowledge)])
        )


def known_texts(posteriors: Mapping[str, float], expected: Expectation, knowledge: Knowledge) -> list[str]:
    """Transcripts from train: those that the list leads one to expect, and those that sound like its best."""
    sound = sound_of(next(iter(posteriors)))
    unlisted = [text for text in expected.transcripts if text not in posteriors]
    likely = nlargest(KNOWN_TEXTS, unlisted, key=expected.transcripts.__getitem__)
    return [
        *likely,
        *(text for text, _ in knowledge.transcripts.near(sound, KNOWN_TEXTS, 2 + len(sound) // 2)),
    ]
