#!/usr/bin/env python3
"""Time `final` beside distilgpt2 scoring the N-best, one turn at a time on one core, over test's turns."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from latency import Systems, latency_table
from transformers import AutoModelForCausalLM, AutoTokenizer

from voicefix.asr.posteriors import PosteriorStore, token_posteriors
from voicefix.corpus.query import Query, queries_of
from voicefix.recipe.command import make_parser, plain_errors, positive_int
from voicefix.rescore.lessons import read_turns_to_rescore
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


def rescorers(data: Path, exp: Path, count: int) -> tuple[Systems, list[tuple[Query, Any]]]:
    """The peer and `final`, and their inputs."""
    turns = read_turns_to_rescore(data, exp / "decode", exp / "hyperarticulation", "test")
    store = PosteriorStore.find(exp / "posteriors")
    inputs = [(query, token_posteriors(query.turn, store)) for query in queries_of(turns[:count])]
    return {"distilgpt2": load_peer(), "final": Rescorer(exp / "rescore_models" / "final")}, inputs


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--turns", type=positive_int, default=500, help="how many to time")
    parser.add_argument("data", type=Path, help="a prepared corpus")
    parser.add_argument("exp", type=Path, help="its experiment folder, after stage 7")
    args = parser.parse_args()
    torch.set_num_threads(1)
    with plain_errors():
        print(latency_table(*rescorers(args.data, args.exp, args.turns)))


if __name__ == "__main__":
    main()
