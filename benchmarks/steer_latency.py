#!/usr/bin/env python3
"""Time `final` beside the whole encoder that it was cut from, one pair at a time on one core."""

from pathlib import Path

import torch
from latency import latency_table
from transformers import AutoModel, AutoTokenizer

from voicefix.recipe.command import make_parser, plain_errors, positive_int
from voicefix.steer.pairs import read_set
from voicefix.steer.steerer import Steerer

PEER = "sentence-transformers/all-MiniLM-L6-v2"


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--pairs", type=positive_int, default=1000, help="about how many of test's to time")
    parser.add_argument("exp", type=Path, help="an experiment folder, after stage 6")
    args = parser.parse_args()
    torch.set_num_threads(1)
    with plain_errors():
        steerer = Steerer(args.exp / "steer_models" / "final")
        pairs = read_set(args.exp / "steer_pairs", "test")
    tokenizer, encoder = AutoTokenizer.from_pretrained(PEER), AutoModel.from_pretrained(PEER)

    @torch.inference_mode()
    def peer(first: str, second: str) -> object:
        return encoder(**tokenizer(first, second, return_tensors="pt"))

    sample = [(pair.first, pair.second) for pair in pairs[:: max(1, len(pairs) // args.pairs)]]
    print(latency_table({"MiniLM in transformers": peer, "final": steerer}, sample))


if __name__ == "__main__":
    main()
