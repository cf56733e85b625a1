"""The network of `final`: the lowest layers of a pretrained BERT, with its word vectors compressed."""

import warnings
from dataclasses import dataclass

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from torch import nn

from voicefix.errors import InputError
from voicefix.steer.transformer import Layer
from voicefix.steer.wordpieces import MOST_TOKENS, SPECIAL

# A word vector is cut into parts, and each is stored as one byte: the nearest of 256 shared vectors.
PART_WIDTH, CODES = 6, 256
BERT_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Shape:
    pieces: int
    layers: int
    width: int
    heads: int
    inner: int


class Encoder(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, parts = shape, -(-shape.width // PART_WIDTH)
        # The word vectors stay as they were pretrained, so words that training lacks keep their places.
        self.register_buffer("codes", torch.zeros(shape.pieces, parts, dtype=torch.uint8))
        self.register_buffer("codebook", torch.zeros(parts * CODES, PART_WIDTH, dtype=torch.float16))
        self.positions, self.turns = nn.Embedding(MOST_TOKENS, shape.width), nn.Embedding(2, shape.width)
        self.norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(shape.width, shape.heads, shape.inner) for _ in range(shape.layers))
        self.head = nn.Linear(shape.width, 1)

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        """Tokens and turns (batch, tokens, 2) to the logit of a steer, (batch,). Token 0 pads."""
        tokens, turns = indices.unbind(-1)
        offsets = CODES * torch.arange(self.codes.shape[1], device=tokens.device)
        words = self.codebook[self.codes[tokens].long() + offsets].flatten(2)[..., : self.shape.width].float()
        positions = self.positions(torch.arange(tokens.shape[1], device=tokens.device))
        states, present = self.norm(words + positions + self.turns(turns)), tokens > 0
        for layer in self.layers[:-1]:
            states = layer(states, states, present)
        # Only the separator between the turns is read out, so the last layer computes nothing else.
        seam = (present & (turns == 0)).sum(1) - 1  # (batch,)
        asking = states.gather(1, seam[:, None, None].expand(-1, 1, states.shape[2]))  # (batch, 1, width)
        return self.head(self.layers[-1](asking, states, present))[:, 0, 0]


def prune_pretrained(name: str, layers: int) -> tuple[Encoder, list[str]]:
    """The encoder and its vocabulary, which keeps only the pieces that normalised text can hold."""
    from transformers import AutoModel, AutoTokenizer

    try:
        bert, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--steer-from {name} is no steering model, nor an encoder that can be fetched"
        ) from error
    if (config := bert.config).model_type != "bert" or config.num_hidden_layers < layers:
        raise InputError(f"--steer-from {name}: the encoder has to be a BERT with {layers} layers or more")
    numbers = tokenizer.get_vocab()
    spoken = (piece for piece in numbers if piece == "'" or piece.removeprefix("##").isalpha())
    vocabulary = [*SPECIAL, *sorted(spoken, key=numbers.__getitem__)]
    shape = Shape(
        len(vocabulary), layers, config.hidden_size, config.num_attention_heads, config.intermediate_size
    )
    encoder, embeddings = Encoder(shape), bert.embeddings.requires_grad_(False)
    _compress(embeddings.word_embeddings.weight[[numbers[piece] for piece in vocabulary]].numpy(), encoder)
    encoder.positions.load_state_dict({"weight": embeddings.position_embeddings.weight[:MOST_TOKENS]})
    encoder.turns.load_state_dict(embeddings.token_type_embeddings.state_dict())
    encoder.norm.load_state_dict(embeddings.LayerNorm.state_dict())
    for layer, source in zip(encoder.layers, bert.encoder.layer, strict=False):
        for own, other in BERT_NAMES.items():
            layer.get_submodule(own).load_state_dict(source.get_submodule(other).state_dict())
    return encoder, vocabulary


def _compress(vectors: np.ndarray, encoder: Encoder) -> None:
    """Product quantisation."""
    vectors = np.pad(vectors, ((0, 0), (0, -vectors.shape[1] % PART_WIDTH)))
    for part, own in enumerate(np.hsplit(vectors, encoder.codes.shape[1])):
        with warnings.catch_warnings(action="ignore"):  # a code that nothing uses does no harm
            centres, codes = kmeans2(np.ascontiguousarray(own), CODES, iter=10, minit="points", seed=part)
        encoder.codebook[part * CODES : (part + 1) * CODES] = torch.from_numpy(centres)
        encoder.codes[:, part] = torch.from_numpy(codes)
