"""Run a transformers CTC model on batches of like length, so that padding changes no sound's output."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from voicefix.asr.network import AcousticNetwork
from voicefix.corpus.audio import Samples
from voicefix.device import mixed_precision

SECONDS_A_GPU_BATCH = 240.0  # with its padding
# The architectures whose padded batches are tested, each with its method that counts a sound's frames.
FRAME_COUNTERS = {
    "wav2vec2": "_get_feat_extract_output_lengths",
    "hubert": "_get_feat_extract_output_lengths",
    "parakeet_ctc": "_get_subsampling_output_length",
}
Outputs = list[NDArray[np.float32]]  # the fields of Posteriors, each for a batch of one


class BatchedNetwork:
    def __init__(
        self, name: str, extractor: Any, device: str, mixed: bool, batch_seconds: float | None = None
    ) -> None:
        """By default a CPU takes one sound at a time, since batches gain nothing there."""
        self._network = AcousticNetwork(name).to(device)
        self._extractor, self._device, self._mixed = extractor, device, mixed
        model = self._network.model
        seconds = batch_seconds or (SECONDS_A_GPU_BATCH if device == "cuda" else 0)
        can_pad = model.config.model_type in FRAME_COUNTERS and not getattr(
            model.config, "add_adapter", False
        )
        self._count_frames = getattr(model, FRAME_COUNTERS[model.config.model_type]) if can_pad else None
        self._most_samples = seconds * extractor.sampling_rate if can_pad else 0
        self._apart = None
        if can_pad and getattr(model.config, "feat_extract_norm", None) == "group":
            self._apart = model.base_model.feature_extractor = _Apart(model.base_model.feature_extractor)

    @torch.inference_mode()
    def __call__(self, sounds: Sequence[Samples]) -> list[Outputs]:
        found: dict[int, Outputs] = {}
        for places in _buckets([*map(len, sounds)], self._most_samples):
            found.update(zip(places, self._run([sounds[place] for place in places]), strict=True))
        return [found[place] for place in range(len(sounds))]

    def _run(self, sounds: Sequence[Samples]) -> Iterator[Outputs]:
        model, is_padded = self._network.model, len(sounds) > 1
        padding = {"padding": True, "return_attention_mask": True} if is_padded else {}
        rate = self._extractor.sampling_rate
        inputs = self._extractor(sounds, sampling_rate=rate, return_tensors="pt", **padding).to(self._device)
        if self._apart:
            self._apart.lengths = [*map(len, sounds)]
        with mixed_precision(self._device, self._mixed):
            outputs = model(**inputs, output_hidden_states=self._network.phone_head is not None)
        frames = [outputs.logits.shape[1]]
        # Parakeet's extractor pads a single sound too.
        if self._count_frames and "attention_mask" in inputs:
            frames = self._count_frames(inputs.attention_mask.sum(1)).tolist()
        for row, count in enumerate(frames):
            logits, *layers = (
                own[row : row + 1, :count].float() for own in (outputs.logits, *(outputs.hidden_states or ()))
            )
            yield [output.cpu().numpy() for output in self._network.read_off(logits, layers)]


class _Apart(torch.nn.Module):
    """wav2vec2-base normalises its first convolution over time, padding included, so that runs singly."""

    def __init__(self, convolutions: torch.nn.Module) -> None:
        super().__init__()
        self.convolutions = convolutions
        self.lengths: Sequence[int] = ()

    def forward(self, samples: torch.Tensor) -> torch.Tensor:
        """(batch, samples) to (batch, channels, frames)."""
        own = [self.convolutions(row[None, :n])[0].T for row, n in zip(samples, self.lengths, strict=True)]
        return pad_sequence(own, batch_first=True).mT


def _buckets(lengths: Sequence[int], most: float) -> Iterator[list[int]]:
    """Places, longest first. A batch that is padded holds at most `most` samples."""
    order = sorted(range(len(lengths)), key=lambda place: -lengths[place])
    while order:
        size = max(1, int(most // lengths[order[0]]))
        yield order[:size]
        order = order[size:]
