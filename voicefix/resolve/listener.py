"""Stages 1 to 3 for one turn. Only turns with audio pay for importing this, and torch with it."""

from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from voicefix.asr.aligner import Aligner, AlignmentFailure
from voicefix.asr.model import Posteriors, fetch_model
from voicefix.asr.recogniser import Recogniser
from voicefix.asr.search import search
from voicefix.corpus.audio import load_samples
from voicefix.corpus.text import Normaliser
from voicefix.corpus.turn import Audio, Hypothesis, Word
from voicefix.hyperarticulation.features import NO_WORDS, Take
from voicefix.lm.given import GivenLanguageModel
from voicefix.lm.model import LanguageModel
from voicefix.parallel import own_threads
from voicefix.prosody.measure import measure_words
from voicefix.resolve.bundle import FIRST_PASS_LM, FrontEnd


class Listener:
    def __init__(self, settings: FrontEnd, bundle: Path, normalise: Normaliser) -> None:
        self._settings, self._bundle, self._normalise = settings, bundle, normalise
        self._fetch = cache(lambda name: fetch_model(name, settings.precision))
        self._recogniser = cache(lambda name: Recogniser(self._fetch(name), own_threads()))

    def decode(self, audio: Audio) -> tuple[tuple[Hypothesis, ...], Posteriors]:
        own, info = self._settings, self._recogniser(self._settings.asr).info
        posteriors = self._posteriors(own.asr, audio)
        nbest = search(
            posteriors.tokens,
            info.pieces,
            info.blank,
            own.nbest,
            own.beam,
            self._lm,
            own.lm_weight,
            self._normalise,
        )
        return nbest, posteriors

    def measure(self, audio: Audio, text: str, decoded: Posteriors | None) -> Take:
        """Times and features are rounded as stages 2 and 3 store them, so that the detector agrees."""
        own = self._settings
        assert own.aligner
        posteriors = decoded if decoded and own.aligner == own.asr else self._posteriors(own.aligner, audio)
        try:
            timed = self._aligner.align(posteriors, text, audio.duration)
        except AlignmentFailure:
            return NO_WORDS
        words, phones = (tier and tuple(map(_rounded, tier)) for tier in timed)
        if not words:
            return NO_WORDS
        return Take(
            words, measure_words(load_samples(audio), words, phones, own.f0).round(4), posteriors.summary
        )

    def _posteriors(self, model: str, audio: Audio) -> Posteriors:
        recogniser = self._recogniser(model)
        return recogniser(load_samples(audio, recogniser.info.sample_rate))

    @cached_property
    def _aligner(self) -> Aligner:
        return Aligner(self._fetch(self._settings.aligner))

    @cached_property
    def _lm(self) -> LanguageModel | None:
        reader = {"train": LanguageModel, "given": GivenLanguageModel}.get(self._settings.lm)
        return reader(self._bundle / FIRST_PASS_LM) if reader else None


def _rounded(word: Word) -> Word:
    start = round(word.start, 3)
    return replace(word, start=start, end=round(start + round(word.end - word.start, 3), 3))
