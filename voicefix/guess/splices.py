"""Splices: the words of one turn put into what another may have said."""

from collections.abc import Iterator, Sequence
from heapq import nlargest, nsmallest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from voicefix.guess.knowledge import phrases
from voicefix.lm.model import LanguageModel
from voicefix.phonetics.confusions import sound_of
from voicefix.scoring.differences import differences

Span = tuple[int, int]
LEADING_READINGS = 3  # these get the wider search
FLUENT_SPANS = 2
WORD_BONUS = 4.0  # nats; without it, the most fluent splice would always replace the most words


class Reading(NamedTuple):
    text: str  # the words that the user means
    cue: str | None = None  # the kind of wording that stood around them
    rejected: str = ""  # the words that they say were wrong


def splices(bases: Sequence[str], readings: Sequence[Reading], lm: LanguageModel) -> Iterator[str]:
    """The readings go into the bases. Both come best first."""
    for base_rank, base in enumerate(bases):
        words = base.split()
        sounds = {(start, end): sound_of(phrase) for phrase, start, end in phrases(words, len(words))}
        for rank, reading in enumerate(readings):
            new = reading.text.split()
            leading = base_rank < 2 and rank < LEADING_READINGS
            spans = _sounding_like(reading.text, sounds, 3 if leading else 1)
            if reading.rejected:
                spans += _sounding_like(reading.rejected, sounds, 1)
            if leading:
                spans += _most_fluent(words, new, lm)
                yield from _in_part(words, new, spans[0])
            yield from (_splice(words, new, span) for span in spans)
            yield reading.text


def _splice(words: Sequence[str], new: Sequence[str], span: Span) -> str:
    return " ".join([*words[: span[0]], *new, *words[span[1] :]])


def _sounding_like(text: str, sounds: dict[Span, str], count: int) -> list[Span]:
    sound = sound_of(text)
    return nsmallest(count, sounds, key=lambda span: Levenshtein.normalized_distance(sounds[span], sound))


def _most_fluent(words: Sequence[str], new: Sequence[str], lm: LanguageModel) -> list[Span]:
    """Where dropped words belong, and which word another replaces, need not show in the sound."""

    def fluency(span: Span) -> float:
        return lm.log_probability(_splice(words, new, span)) - WORD_BONUS * (span[1] - span[0])

    insertions = [(place, place) for place in range(len(words) + 1)]
    replacements = [
        (start, end) for _, start, end in phrases(words, len(new) + 1) if end - start >= len(new) - 1
    ]
    return [
        span for spans in (insertions, replacements) for span in nlargest(FLUENT_SPANS, spans, key=fluency)
    ]


def _in_part(words: Sequence[str], new: Sequence[str], span: Span) -> Iterator[str]:
    """A reading has its own errors and extra words: take each of its differences alone, and all but each."""
    spliced = _splice(words, new, span).split()
    for first, second in ((words, spliced), (spliced, words)):
        if len(found := differences(first, second)) > 1:
            yield from (" ".join(difference.apply(first, second)) for difference in found[:4])
