"""A transformers CTC model as one module, with the phone head on it where that fits."""

import torch
from transformers import AutoModelForCTC

from voicefix.asr.phone_head import LAYER, PhoneHead


class AcousticNetwork(torch.nn.Module):
    def __init__(self, name: str, attention: str | None = None) -> None:
        super().__init__()
        self.model = AutoModelForCTC.from_pretrained(name, dtype=torch.float32, attn_implementation=attention)
        self.phone_head = PhoneHead.for_model(self.model)
        self.eval()

    def forward(self, inputs: dict[str, torch.Tensor]) -> tuple[torch.Tensor, ...]:
        """Log posteriors of tokens (1, frames, tokens) and, with a head, of phone states."""
        if self.phone_head is None:
            return (self.model(**inputs).logits.log_softmax(-1),)
        outputs = self.model(**inputs, output_hidden_states=True)
        return outputs.logits.log_softmax(-1), self.phone_head(outputs.hidden_states[LAYER])
