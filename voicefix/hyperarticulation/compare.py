"""Compare two sound files: is the second the more effortful, and which of its words is stressed?"""

from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from voicefix.asr.aligner import Aligner, AlignmentFailure
from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.model import Posteriors, fetch_model
from voicefix.asr.recogniser import Recogniser
from voicefix.asr.search import search
from voicefix.corpus.audio import SAMPLE_RATE, Samples, load_samples, resample, with_audio
from voicefix.corpus.text import normalise
from voicefix.corpus.turn import Turn, Word
from voicefix.errors import InputError
from voicefix.hyperarticulation.detector import PRETRAINED, Detector
from voicefix.hyperarticulation.features import NO_WORDS, Take, compare_takes
from voicefix.parallel import own_threads
from voicefix.phonetics.distance import phonetic_distance
from voicefix.phonetics.lexicon import pronunciations
from voicefix.prosody.measure import measure_words
from voicefix.prosody.names import COLUMNS

# Unrelated requests share these too, and they are too short to measure well.
LITTLE_WORDS = frozenset({"a", "an", "and", "at", "for", "i", "in", "is", "it", "my", "of", "the", "to"})
MOST_PHONES_CHANGED = 0.4  # as a share, between two hearings of the same words


@dataclass(frozen=True)
class Recording:
    path: Path
    samples: Samples
    take: Take

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.take.words)


@dataclass(frozen=True)
class WordChange:
    first: Word
    second: Word
    deltas: dict[str, float]  # second minus first, by the names in COLUMNS; NaN where it cannot be measured
    stress: float  # the probability that this word is stressed


@dataclass(frozen=True)
class Verdict:
    first: Recording
    second: Recording
    probability: float | None  # that the second take is the more effortful; None if they are not comparable
    words: list[WordChange]


@dataclass(frozen=True)
class _Sound:
    path: Path
    samples: Samples
    posteriors: Posteriors


class Comparer:
    """Loads the models once, for any number of pairs."""

    def __init__(self, detector: Path | str = PRETRAINED) -> None:
        self._detector = Detector.read(Path(detector))
        model = fetch_model(SMALL_MODEL)
        self._recogniser, self._aligner = Recogniser(model, own_threads()), Aligner(model)

    def compare(self, first: Path | str, second: Path | str, text: str | None = None) -> Verdict:
        """`text` is what both takes say. Without it, the words are recognised."""
        said = None if text is None else normalise(text)
        if said == "":
            raise InputError(f"the text {text!r} has no words")
        paths = Path(first), Path(second)
        one, two = (
            _Sound(path, samples, self._recogniser(samples))
            for path, samples in zip(paths, _load_alike(*paths), strict=True)
        )
        second_text = said or self._hear(two)
        before = self._measure(one, said or respell(self._hear(one), second_text))
        after = self._measure(two, second_text)
        comparison = compare_takes(before.take, after.take)
        if not comparison.pairs or not have_words_in_common(before.text, after.text):
            return Verdict(before, after, None, [])
        stress = self._detector.stress(comparison.stress_features).tolist()
        words = [
            WordChange(before.take.words[i], after.take.words[j], dict(zip(COLUMNS, row, strict=True)), p)
            for (i, j), row, p in zip(comparison.pairs, comparison.deltas.tolist(), stress, strict=True)
        ]
        return Verdict(before, after, self._detector.effort(comparison), words)

    def _hear(self, sound: _Sound) -> str:
        info = self._recogniser.info
        return search(sound.posteriors.tokens, info.pieces, info.blank)[0].text

    def _measure(self, sound: _Sound, text: str) -> Recording:
        take, seconds = NO_WORDS, len(sound.samples) / SAMPLE_RATE
        try:
            words, phones = self._aligner.align(sound.posteriors, text, seconds)
        except AlignmentFailure as failure:
            raise InputError(f"{sound.path} cannot be aligned to {text!r}: {failure}") from None
        if words:
            take = Take(words, measure_words(sound.samples, words, phones), sound.posteriors.summary)
        return Recording(sound.path, sound.samples, take)


def _load_alike(*paths: Path) -> list[Samples]:
    """At the narrowest of their bandwidths, so that a difference of sampling rate is not one of voice."""
    sounds = []
    for path in paths:
        if (audio := with_audio(Turn(path.name, ""), path).audio) is None:
            raise InputError(f"{path} holds no sound")
        sounds.append(audio)
    rate = min(SAMPLE_RATE, *(audio.recording["sampling_rate"] for audio in sounds))
    return [resample(load_samples(audio, rate), rate, SAMPLE_RATE) for audio in sounds]


def respell(first: str, second: str) -> str:
    """`first`, with the words of `second` wherever the two sound alike but are cut up differently.

    Otherwise "my zillah" against "mazilla" would count as one word that has grown longer.
    """
    before, after = first.split(), second.split()
    words = []
    for _, i, i_end, j, j_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        own, other = before[i:i_end], after[j:j_end]
        words += other if len(own) != len(other) and _sound_alike(" ".join(own), " ".join(other)) else own
    return " ".join(words)


def have_words_in_common(first: str, second: str) -> bool:
    return bool(set(first.split()) & set(second.split()) - LITTLE_WORDS) or _sound_alike(first, second)


def _sound_alike(first: str, second: str) -> bool:
    phones = max(sum(len(pronunciations(word)[0]) for word in text.split()) for text in (first, second))
    return bool(first and second) and phonetic_distance(first, second) <= MOST_PHONES_CHANGED * phones
