#!/usr/bin/env python3
"""Time `final` beside distilgpt2 scoring the N-best, one turn at a time on one core, over test's turns."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from latency import latency_table
from transformers import AutoModelForCausalLM, AutoTokenizer

from voicefix.asr.posteriors import PosteriorStore
from voicefix.corpus.detections import read_detected_turns
from voicefix.corpus.query import Query, queries_of
from voicefix.recipe.command import make_parser, plain_errors, positive_int
from voicefix.rescore.rescorer import Rescorer

PEER = "distilbert/distilgpt2"


def load_peer() -> Callable[[Query, Any], object]:
    tokenizer, model = AutoTokenizer.from_pretrained(PEER), AutoModelForCausalLM.from_pretrained(PEER)
    tokenizer.pad_token = edge = tokenizer.eos_token

    @torch.inference_mode()
    def score(query: Query, _: Any) -> torch.Tensor:
        texts = [f"{edge}{entry.text}{edge}" for entry in query.turn.hypotheses]
        batch = tokenizer(texts, padding=True, return_tensors="pt")
        chances = model(**batch).logits[:, :-1].log_softmax(-1).gather(2, batch.input_ids[:, 1:, None])
        return (chances[..., 0] * batch.attention_mask[:, 1:]).sum(1)

    return score


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--turns", type=positive_int, default=500, help="how many to time")
    parser.add_argument("data", type=Path, help="a prepared corpus")
    parser.add_argument("exp", type=Path, help="its experiment folder, after stage 7")
    args = parser.parse_args()
    torch.set_num_threads(1)
    with plain_errors():
        turns = read_detected_turns(args.data, args.exp / "decode", args.exp / "hyperarticulation", "test")
        store = PosteriorStore.find(args.exp / "posteriors")
        systems: dict[str, Callable[[Any, Any], object]] = {
            "distilgpt2": load_peer(),
            "final": Rescorer(args.exp / "rescore_models" / "final"),
        }
        inputs = [
            (query, store.load(query.turn.audio).tokens if store and query.turn.audio else None)
            for query in queries_of(turns[: args.turns])
        ]
    print(latency_table(systems, inputs))


if __name__ == "__main__":
    main()
