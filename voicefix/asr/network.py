"""A transformers CTC model as one module, with the phone head on it where that fits."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForCTC

from voicefix.asr.phone_head import LAYER, PhoneHead
from voicefix.asr.phones import SILENCE

SUMMARY_LAYER = 3  # low enough to still hold how the words were said


class AcousticNetwork(torch.nn.Module):
    def __init__(self, name: str, attention: str | None = None) -> None:
        super().__init__()
        self.model = AutoModelForCTC.from_pretrained(name, dtype=torch.float32, attn_implementation=attention)
        self.phone_head = PhoneHead.for_model(self.model)
        self.eval()

    def forward(self, inputs: dict[str, torch.Tensor]) -> tuple[torch.Tensor, ...]:
        """The fields of Posteriors, each for a batch of one. Without a head, there is only the first."""
        outputs = self.model(**inputs, output_hidden_states=self.phone_head is not None)
        return self.read_off(outputs.logits, outputs.hidden_states)

    def read_off(self, logits: torch.Tensor, layers: Sequence[torch.Tensor]) -> tuple[torch.Tensor, ...]:
        if self.phone_head is None:
            return (logits.log_softmax(-1),)
        phones = self.phone_head(layers[LAYER])  # (1, 2 * frames, states)
        hidden = layers[SUMMARY_LAYER]  # (1, frames, 768)
        speech = (phones.argmax(-1) != SILENCE).float().reshape(1, -1, 2).sum(-1, keepdim=True) + 1e-6
        weights = speech / speech.sum()  # (1, frames, 1)
        mean = (weights * hidden).sum(1)
        deviation = (weights * (hidden - mean[:, None]) ** 2).sum(1).sqrt()
        return logits.log_softmax(-1), phones, torch.cat([mean, deviation], -1)
