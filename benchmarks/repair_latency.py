#!/usr/bin/env python3
"""Time `final` beside the paper's two-step network, one pair at a time on one core, over test's pairs."""

from collections.abc import Callable
from pathlib import Path

import torch
from latency import latency_table

from voicefix.corpus.turn import Turn
from voicefix.recipe.command import make_parser, plain_errors, positive_int
from voicefix.repair.embeddings import NeighbourEmbedder
from voicefix.repair.pairs import read_repair_pairs
from voicefix.repair.pointer_search import read_network, rewrite_all
from voicefix.repair.repairer import Repairer


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--pairs", type=positive_int, default=1000, help="how many to time")
    parser.add_argument("exp", type=Path, help="an experiment folder, after stage 5")
    args = parser.parse_args()
    torch.set_num_threads(1)
    with plain_errors():
        pairs = read_repair_pairs(args.exp / "repair_pairs", "test")[: args.pairs]
        network = read_network(args.exp / "repair_pointers", "two_step")
        embedder = NeighbourEmbedder.read(args.exp / "repair_embeddings")
        systems: dict[str, Callable[[Turn, Turn], object]] = {
            "two_step": lambda first, second: rewrite_all(network, embedder, [(first.best, second.best)]),
            "final": Repairer(args.exp / "repair_models" / "final"),
        }
    print(latency_table(systems, [(pair.first, pair.second) for pair in pairs]))


if __name__ == "__main__":
    main()
