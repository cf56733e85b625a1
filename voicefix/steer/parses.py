"""Find turn 1's tree for every pair: predicted from its words, or as the log gives it."""

import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from voicefix.corpus.indented_tree import read_tree
from voicefix.corpus.written import read_written
from voicefix.errors import InputError, NotApplicable
from voicefix.parallel import parallel_map
from voicefix.steer.pairs import Pair
from voicefix.steer.parser import train_parser
from voicefix.steer.schedule import Schedule
from voicefix.steer.trees import TreeNode, linearise, to_tags
from voicefix.training.loop import Run

Trees = dict[str, list[list[TreeNode]]]  # for each set, and each of its pairs
Sets = Mapping[str, Sequence[Pair]]


def given_trees(sets: Sets) -> Trees:
    """A turn without a parse has an empty tree."""
    if not any(pair.parse for pair in sets["train"]):
        raise InputError("--steer-parses given: no turn of train has a `parse`")
    return {
        name: [linearise(read_tree(p.parse)) if p.parse else [] for p in own] for name, own in sets.items()
    }


def predicted_trees(
    folder: Path, sets: Sets, schedule: Schedule, run: Run, jobs: int
) -> tuple[Trees, float | None]:
    """Two parsers each learn from half of train, and parse the other half. The first parses the other sets.

    Also returns the percentage of dev's written requests whose nodes, depths and siblings are all right.
    """
    parsed = [(request.text, request.parse) for request in read_written(folder / "train")]
    parsed += [(pair.group, pair.parse) for pair in sets["train"] if pair.parse]
    halves = [[parse for group, parse in parsed if _half(group) == half] for half in (0, 1)]
    if not all(any(to_tags(read_tree(parse)) for parse in own) for own in halves):
        hint = "; --steer-parses given reads its trees as they are" if parsed else ""
        raise NotApplicable(f"train has too few parses with words to train a parser{hint}")
    dev = read_written(folder / "dev")
    texts = [[request.text for request in dev], []]
    for name, pairs in sets.items():
        for pair in pairs:
            texts[_parser_for(name, pair)].append(pair.first)
    work = [*zip((0, 1), halves, texts, strict=True)]
    found = [*parallel_map(partial(partial, _parse, schedule, run), work, jobs, "parsers")]
    right = [found[0][request.text] == linearise(read_tree(request.parse)) for request in dev]
    trees = {name: [found[_parser_for(name, pair)][pair.first] for pair in own] for name, own in sets.items()}
    return trees, 100 * sum(right) / len(right) if right else None


def _half(group: str) -> int:
    return zlib.crc32(group.encode()) % 2


def _parser_for(name: str, pair: Pair) -> int:
    return 1 - _half(pair.group) if name == "train" else 0


def _parse(schedule: Schedule, run: Run, work: tuple[int, list[str], list[str]]) -> dict[str, list[TreeNode]]:
    half, parses, texts = work
    trees = [tree for tree in map(read_tree, parses) if to_tags(tree)]
    parser = train_parser(trees, schedule, f"parser{half}", run)
    return {text: linearise(tree) for text, tree in parser.parse(texts).items()}
