"""A small parser for STEER+: a recurrent network gives the intent, and each word's place in the tree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional

from voicefix.corpus.parse_tree import Node
from voicefix.steer.schedule import PREDICTED_AT_ONCE, Schedule, batches, cycle, padded
from voicefix.steer.trees import Tag, from_tags, to_tags
from voicefix.training.loop import Run, train

WIDTH = 96
UNKNOWN = 1  # 0 pads
WORD_DROPOUT = 0.05


@dataclass(frozen=True)
class _Example:
    words: list[int]
    tags: list[int]  # from 1, since 0 pads
    intent: int


class Parser(nn.Module):
    def __init__(self, words: Sequence[str], tags: Sequence[Tag], intents: Sequence[str]) -> None:
        super().__init__()
        self.tags, self.intents = tags, intents
        self.word_numbers = {word: number for number, word in enumerate(words, UNKNOWN + 1)}
        self.embed = nn.Embedding(len(words) + UNKNOWN + 1, WIDTH, padding_idx=0)
        self.read = nn.GRU(WIDTH, WIDTH, batch_first=True, bidirectional=True)
        self.tag, self.intent = nn.Linear(2 * WIDTH, len(tags)), nn.Linear(2 * WIDTH, len(intents))

    def forward(self, words: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """(batch, words) to logits: (batch, words, tags) and (batch, intents)."""
        states = self.read(self.embed(words))[0]
        return self.tag(states), self.intent(states.masked_fill(words[..., None] == 0, -1).amax(1))

    def numbers(self, words: Iterable[str]) -> list[int]:
        return [self.word_numbers.get(word, UNKNOWN) for word in words] or [UNKNOWN]

    @torch.no_grad()
    def parse(self, texts: Iterable[str]) -> dict[str, Node]:
        by_length: dict[int, list[str]] = {}  # so that no text is padded, and none changes another's tree
        for text in dict.fromkeys(texts):
            by_length.setdefault(len(text.split()), []).append(text)
        trees = {}
        for length, own in by_length.items():
            for start in range(0, len(own), PREDICTED_AT_ONCE):
                batch = own[start : start + PREDICTED_AT_ONCE]
                logits = self(torch.tensor([self.numbers(text.split()) for text in batch]))
                for text, tags, intent in zip(
                    batch, *(own.argmax(-1).tolist() for own in logits), strict=True
                ):
                    found = [self.tags[tag] for tag in tags[:length]]
                    trees[text] = from_tags(self.intents[intent], text.split(), found)
        return trees


def train_parser(trees: Sequence[Node], schedule: Schedule, name: str, run: Run) -> Parser:
    """Each tree has at least one word."""
    tagged = [to_tags(tree) for tree in trees]
    counts = Counter(word for own in tagged for word, _ in own)
    tags = {tag: number for number, tag in enumerate(sorted({tag for own in tagged for _, tag in own}), 1)}
    intents = sorted({tree.label for tree in trees})
    run.start()
    parser = Parser([word for word, count in counts.items() if count > 1], [*tags], intents).to(run.device)
    examples = [
        _Example(
            parser.numbers(word for word, _ in own), [tags[tag] for _, tag in own], intents.index(tree.label)
        )
        for tree, own in zip(trees, tagged, strict=True)
    ]
    batch_of = batches(cycle([examples], run.seed), schedule.batch, lambda example: len(example.words))

    def batch_loss(step: int) -> torch.Tensor:
        batch = batch_of(step)
        words = padded([example.words for example in batch], run.device)
        dropped = (torch.rand_like(words, dtype=torch.float) < WORD_DROPOUT) & (words > 0)
        tag_logits, intent_logits = parser(words.masked_fill(dropped, UNKNOWN))
        true_tags = padded([example.tags for example in batch], run.device) - 1
        true_intents = torch.tensor([example.intent for example in batch], device=run.device)
        tag_loss = functional.cross_entropy(tag_logits.flatten(0, 1), true_tags.flatten(), ignore_index=-1)
        return tag_loss + functional.cross_entropy(intent_logits, true_intents) / 2

    train(parser, schedule.plan(name, parser, schedule.steps(len(examples)), batch_loss), run)
    return parser
