"""A small network that reads phones off the small recogniser's hidden states, every 10 ms.

CTC says which words were spoken but only roughly when. The layers below it still know where each phone lies.
utils/train_phone_head.py makes the weights beside this file.
"""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from voicefix.asr.phones import STATE_COUNT
from voicefix.fingerprint import text_digest

WEIGHTS = Path(__file__).with_suffix(".safetensors")
LAYER = 8  # of wav2vec2's 12
HIDDEN, WIDTH = 768, 128


class PhoneHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(HIDDEN))
        self.register_buffer("deviation", torch.ones(HIDDEN))
        self.layers = nn.Sequential(
            nn.Dropout(0.2),
            nn.Conv1d(HIDDEN, WIDTH, 1),
            nn.ReLU(),
            nn.Conv1d(WIDTH, WIDTH, 3, padding=1),
            nn.ReLU(),
            nn.Conv1d(WIDTH, 2 * STATE_COUNT, 1),  # two phone frames for each of wav2vec2's
        )

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        """(batch, frames, HIDDEN) to log posteriors (batch, 2 * frames, STATE_COUNT)."""
        logits = self.layers(((hidden - self.mean) / self.deviation).transpose(1, 2)).transpose(1, 2)
        return logits.reshape(len(hidden), -1, STATE_COUNT).log_softmax(-1)

    def save(self, path: Path, model: Any) -> None:
        tensors = {name: tensor.half() for name, tensor in self.state_dict().items()}
        save_file(tensors, path, {"model": _signature(model)})

    @classmethod
    def for_model(cls, model: Any) -> PhoneHead | None:
        """The shipped head, if this is the model that it was trained on, under whatever name."""
        with safe_open(WEIGHTS, "pt") as file:
            if file.metadata()["model"] != _signature(model):
                return None
        head = cls()
        head.load_state_dict(load_file(WEIGHTS))
        return head


def _signature(model: Any) -> str:
    """The last parameter is the output layer's bias, which any further training would change."""
    return text_digest([*model.parameters()][-1].flatten()[:64].tolist())
