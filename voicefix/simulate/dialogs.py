"""Play out dialogs between the simulated user and a real recogniser."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.model import fetch_model
from voicefix.asr.posteriors import PosteriorStore
from voicefix.asr.search import search
from voicefix.corpus.audio import SAMPLE_RATE, AudioFolder, Samples
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.parallel import parallel_map
from voicefix.simulate.channel import Room
from voicefix.simulate.requests import RequestGrammar
from voicefix.simulate.user import SimulatedUser
from voicefix.simulate.voice import Speaker, fetch_voice, speak

SPLIT_OF_DIALOG = ("train", "dev", "test", "train", "train")  # in turn
WARPS = {"train": (0.9, 0.94, 0.98, 1.0, 1.04, 1.1), "dev": (0.92, 1.02, 1.08), "test": (0.96, 1.06, 1.12)}
VOICE_WEIGHTS = {"ljspeech": 9, "john": 9, "cori": 2}  # cori takes seven times as long to speak
TURNS = (3, 5)
SLOWNESS = (0.9, 1.15)  # of a dialog
SLOWNESS_DRIFT = 0.04  # between its turns
SNR_DB = (15.0, 35.0)
MARGIN_SECONDS = (0.1, 0.3)  # of silence, before and after a turn
REPLY_SECONDS = (2.0, 6.0)


@dataclass(frozen=True)
class _Plan:
    id: str
    split: str


def simulate_dialogs(
    grammar: Path, count: int, audio: AudioFolder, posteriors: Path, jobs: int
) -> dict[str, list[Turn]]:
    """Write the sound and its posteriors, and return the turns. A dialog depends on its id alone."""
    plans = [_Plan(f"dialog{n:04d}", SPLIT_OF_DIALOG[n % len(SPLIT_OF_DIALOG)]) for n in range(count)]
    for voice in sorted({_draw_speaker(plan).voice for plan in plans}):
        fetch_voice(voice)
    model = fetch_model(SMALL_MODEL)
    worker = partial(_Stage, grammar, model, audio, PosteriorStore.create(posteriors, model))
    splits: dict[str, list[Turn]] = {split: [] for split in SPLITS}
    for plan, turns in zip(plans, parallel_map(worker, plans, jobs, "dialogs"), strict=True):
        splits[plan.split] += turns
    return splits


def _draw_speaker(plan: _Plan) -> Speaker:
    random = Random(f"speaker of {plan.id}")
    (voice,) = random.choices(list(VOICE_WEIGHTS), list(VOICE_WEIGHTS.values()))
    return Speaker(voice, random.choice(WARPS[plan.split]))


class _Stage:
    def __init__(self, grammar: Path, model: Path, audio: AudioFolder, store: PosteriorStore) -> None:
        from voicefix.asr.recogniser import Recogniser  # only workers pay for importing torch

        self._grammars = {split: RequestGrammar(grammar, split) for split in SPLITS}
        self._recogniser = Recogniser(model)
        self._audio, self._store = audio, store

    def __call__(self, plan: _Plan) -> list[Turn]:
        user = SimulatedUser(self._grammars[plan.split], Random(plan.id))
        random = np.random.default_rng(list(plan.id.encode()))
        speaker, room, slowness = _draw_speaker(plan), Room.draw(random, SNR_DB), random.uniform(*SLOWNESS)
        turns, clock = [], 0.0
        for number in range(1, random.integers(*TURNS, endpoint=True) + 1):
            said = user.utterance
            speech = speak(said.text, speaker, slowness * random.normal(1, SLOWNESS_DRIFT))
            margins = (SAMPLE_RATE * random.uniform(*MARGIN_SECONDS, size=2)).astype(int)
            samples = room.record(np.pad(speech, margins), random)
            start = round(clock + random.uniform(*REPLY_SECONDS), 2)
            clock = round(start + len(samples) / SAMPLE_RATE, 2)
            turn = Turn(f"{plan.id}-{number}", plan.id, speaker.name, start, clock, user.prompt)
            labels = {"relation": said.relation, "request": said.request}
            turn, heard = self._hear(replace(turn, reference=said.text, labels=labels), samples)
            turns.append(turn)
            user.react(heard)
        return turns

    def _hear(self, turn: Turn, samples: Samples) -> tuple[Turn, str]:
        turn, stored = self._audio.save(turn, samples)
        assert turn.audio
        log_posteriors = self._recogniser.log_posteriors(stored)
        self._store.save(turn.audio.digest, log_posteriors)
        info = self._store.info
        return turn, search(log_posteriors.astype(np.float32), info.pieces, info.blank)[0].text
