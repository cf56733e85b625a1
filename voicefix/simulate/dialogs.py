"""Play out dialogs between the simulated user and a real recogniser."""

from collections.abc import Mapping, Sequence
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
from voicefix.corpus.pairs import Pair
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.parallel import parallel_map
from voicefix.simulate.channel import Room
from voicefix.simulate.effort import Effort, retake
from voicefix.simulate.requests import Requests
from voicefix.simulate.user import SimulatedUser, Utterance
from voicefix.simulate.vocoder import Vocoder
from voicefix.simulate.voice import Speaker, fetch_voice, speak

WARPS = {"train": (0.9, 0.94, 0.98, 1.0, 1.04, 1.1), "dev": (0.92, 1.02, 1.08), "test": (0.96, 1.06, 1.12)}
TURNS = (3, 5)
SLOWNESS = (0.9, 1.15)  # of a dialog
SNR_DB = (15.0, 35.0)
MARGIN_SECONDS = (0.1, 0.3)  # of silence, before and after a turn
REPLY_SECONDS = (2.0, 6.0)


@dataclass(frozen=True)
class Script:
    requests: Mapping[str, Requests]  # for each split
    split_of_dialog: Sequence[str]  # in turn
    voice_weights: Mapping[str, int]


@dataclass(frozen=True)
class _Plan:
    id: str
    split: str
    speaker: Speaker


def simulate_dialogs(
    script: Script, count: int, audio: AudioFolder, posteriors: Path, jobs: int
) -> tuple[dict[str, list[Turn]], dict[str, list[Pair]]]:
    """Write the sound and its posteriors, and return turns and pairs. A dialog depends on its id alone."""
    plans = [_plan(script, number) for number in range(count)]
    for voice in sorted({plan.speaker.voice for plan in plans}):
        fetch_voice(voice)
    model = fetch_model(SMALL_MODEL)
    worker = partial(_Stage, script, model, audio, PosteriorStore.create(posteriors, model))
    splits: dict[str, list[Turn]] = {split: [] for split in SPLITS}
    pairs: dict[str, list[Pair]] = {split: [] for split in SPLITS}
    for plan, (turns, repeats) in zip(plans, parallel_map(worker, plans, jobs, "dialogs"), strict=True):
        splits[plan.split] += turns
        pairs[plan.split] += repeats
    return splits, pairs


def _plan(script: Script, number: int) -> _Plan:
    name, split = f"dialog{number:04d}", script.split_of_dialog[number % len(script.split_of_dialog)]
    random = Random(f"speaker of {name}")
    (voice,) = random.choices(list(script.voice_weights), list(script.voice_weights.values()))
    return _Plan(name, split, Speaker(voice, random.choice(WARPS[split])))


class _Stage:
    def __init__(self, script: Script, model: Path, audio: AudioFolder, store: PosteriorStore) -> None:
        # Only workers pay for importing torch.
        from voicefix.asr.aligner import Aligner
        from voicefix.asr.recogniser import Recogniser

        self._requests = script.requests
        self._recogniser, self._aligner = Recogniser(model), Aligner(model)
        self._audio, self._store = audio, store

    def __call__(self, plan: _Plan) -> tuple[list[Turn], list[Pair]]:
        user = SimulatedUser(self._requests[plan.split], Random(plan.id))
        random = np.random.default_rng(list(plan.id.encode()))
        speaker, room, slowness = plan.speaker, Room.draw(random, SNR_DB), random.uniform(*SLOWNESS)
        turns: list[Turn] = []
        pairs, clock, was_effortful = [], 0.0, False
        for number in range(1, random.integers(*TURNS, endpoint=True) + 1):
            said = user.utterance
            margins = (SAMPLE_RATE * random.uniform(*MARGIN_SECONDS, size=2)).astype(int)
            speech = np.pad(speak(said.text, speaker, slowness), margins)
            speech, stressed = retake(Vocoder(speech), self._effort(said, speech), random)
            start = round(clock + random.uniform(*REPLY_SECONDS), 2)
            clock = round(start + len(speech) / SAMPLE_RATE, 2)
            turn = Turn(f"{plan.id}-{number}", plan.id, speaker.name, start, clock, user.prompt)
            labels = {"relation": said.relation, "request": said.request, "form": said.form}
            turn = replace(turn, reference=said.text, labels=labels)
            turn, heard = self._hear(turn, room.record(speech, random))
            # Of two effortful takes, neither is known to be the more so.
            if said.relation in ("repeat", "repair") and not (said.effortful and was_effortful):
                pairs.append(Pair(turns[-1].id, turn.id, int(said.effortful), stressed=stressed))
            turns.append(turn)
            was_effortful = said.effortful
            user.react(heard)
        return turns, pairs

    def _effort(self, said: Utterance, speech: Samples) -> Effort:
        if not said.effortful:
            return Effort((), None)
        words, phones = self._aligner.align(self._recogniser(speech), said.text, len(speech) / SAMPLE_RATE)
        in_part = 0 < len(said.misheard) < len(words)
        return Effort(words, phones, overall=not in_part, stressed=said.misheard if in_part else ())

    def _hear(self, turn: Turn, samples: Samples) -> tuple[Turn, str]:
        turn, stored = self._audio.save(turn, samples)
        assert turn.audio
        posteriors = self._recogniser(stored)
        self._store.save(turn.audio.digest, posteriors)
        return turn, search(posteriors.tokens, self._store.info.pieces, self._store.info.blank)[0].text
