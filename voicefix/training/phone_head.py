"""Fit the phone head to speech with known phone boundaries. The recogniser under it stays frozen."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoFeatureExtractor, AutoModelForCTC

from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.phone_head import LAYER, PhoneHead
from voicefix.asr.phones import PHONE_FRAME, SILENCE, STATES
from voicefix.corpus.audio import SAMPLE_RATE, Samples
from voicefix.corpus.turn import Word
from voicefix.parallel import parallel_map
from voicefix.training.loop import Plan, Run, train

EPOCHS = 8
BATCH, WINDOW = 32, 32  # windows a step, and wav2vec2's frames a window
LEARNING_RATE = 3e-3

Source = Callable[[int], tuple[Samples, Sequence[Word]]]  # from a seed to speech and its phones


def train_phone_head(source: Source, utterances: int, output: Path, jobs: int) -> None:
    examples = list(parallel_map(partial(_Encoder, source), range(utterances), jobs, "encoding"))
    hidden, states = (torch.from_numpy(np.concatenate(part)) for part in zip(*examples, strict=True))
    run = Run()
    run.start()
    head = PhoneHead()
    head.deviation, head.mean = torch.std_mean(hidden[::7].float(), dim=0)
    steps = max(10, EPOCHS * len(hidden) // (BATCH * WINDOW))
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps)

    def batch_loss(_: int) -> torch.Tensor:
        frames = torch.randint(len(hidden) - WINDOW, (BATCH, 1)) + torch.arange(WINDOW)  # (BATCH, WINDOW)
        scores = head(hidden[frames].float()).flatten(0, 1)
        return torch.nn.functional.cross_entropy(scores, states[frames].flatten(), label_smoothing=0.05)

    train(head, Plan("phone_head", steps, batch_loss, optimiser, schedule), run)
    head.save(output, _load_model())


def _load_model() -> Any:
    return AutoModelForCTC.from_pretrained(SMALL_MODEL, dtype=torch.float32).eval()


class _Encoder:
    def __init__(self, source: Source) -> None:
        torch.set_num_threads(1)  # each job has one core
        self._source = source
        self._extractor = AutoFeatureExtractor.from_pretrained(SMALL_MODEL)
        self._model = _load_model().wav2vec2
        self._model.encoder.layers = self._model.encoder.layers[:LAYER]

    @torch.inference_mode()
    def __call__(self, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """Hidden states (frames, 768), and the two phone states of each frame (frames, 2)."""
        samples, phones = self._source(seed)
        inputs = self._extractor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        hidden = self._model(**inputs).last_hidden_state[0]
        times = (np.arange(2 * len(hidden)) + 0.5) * PHONE_FRAME
        states = np.full(len(times), SILENCE)
        for phone in phones:
            inside = (phone.start <= times) & (times < phone.end)
            states[inside] = np.where(times[inside] < (phone.start + phone.end) / 2, *STATES[phone.text])
        return hidden.half().numpy(), states.reshape(-1, 2)
