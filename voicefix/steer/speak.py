"""Speak a sample of the written test pairs, and recognise them, to measure what recognition errors cost."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.model import fetch_model
from voicefix.asr.recogniser import Recogniser
from voicefix.asr.search import search
from voicefix.corpus.audio import SAMPLE_RATE
from voicefix.parallel import parallel_map
from voicefix.simulate.channel import Room
from voicefix.simulate.dialogs import MARGIN_SECONDS, SLOWNESS, SNR_DB, WARPS
from voicefix.simulate.voice import Speaker, fetch_voice, speak
from voicefix.steer.balance import by_class
from voicefix.steer.pairs import RECOGNISED, Pair, write_sets

VOICES = ("ljspeech", "john")


def speak_pairs(pairs: list[Pair], count: int, output: Path, jobs: int) -> None:
    sample = [p for own in by_class(pairs) for p in Random(0).sample(own, min(len(own), -(-count // 2)))]
    for voice in VOICES:
        fetch_voice(voice)
    heard = [*parallel_map(partial(_Listener, fetch_model(SMALL_MODEL)), sample, jobs, "spoken pairs")]
    write_sets(output, {"spoken": sample, "spoken" + RECOGNISED: heard})


class _Listener:
    def __init__(self, model: Path) -> None:
        self._recogniser = Recogniser(model)

    def __call__(self, pair: Pair) -> Pair:
        """The speaker and the room are drawn as for the simulated dialogs' test split."""
        random = np.random.default_rng(list(f"{pair.first}\n{pair.second}".encode()))
        speaker = Speaker(str(random.choice(VOICES)), float(random.choice(WARPS["test"])))
        room, slowness, info = Room.draw(random, SNR_DB), random.uniform(*SLOWNESS), self._recogniser.info
        heard = []
        for text in (pair.first, pair.second):
            margins = (SAMPLE_RATE * random.uniform(*MARGIN_SECONDS, size=2)).astype(int)
            sound = room.record(np.pad(speak(text, speaker, slowness), margins), random)
            heard.append(search(self._recogniser(sound).tokens, info.pieces, info.blank)[0].text)
        return replace(pair, first=heard[0], second=heard[1])
