"""Parse trees as STEER+ reads them, and as a tag for each word, which is how the parser predicts them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from voicefix.corpus.parse_tree import Node, spoken


class TreeNode(NamedTuple):
    """A row of Table 1."""

    label: str
    depth: int
    sibling: int


class Tag(NamedTuple):
    path: tuple[str, ...]  # the labels between the root and the word
    shared: int  # how many of those nodes hold the word before it too


def linearise(tree: Node, depth: int = 0, sibling: int = 0) -> list[TreeNode]:
    children = (child for child in tree.children if isinstance(child, Node))
    below = (row for place, child in enumerate(children) for row in linearise(child, depth + 1, place))
    return [TreeNode(tree.label, depth, sibling), *below]


def to_tags(tree: Node) -> list[tuple[str, Tag]]:
    """Each normalised word with its tag."""
    tagged, last = [], tuple[Node, ...]()
    for word, path in _leaves(tree, ()):
        shared = sum(node is other for node, other in zip(path, last, strict=False))
        tagged.append((word, Tag(tuple(node.label for node in path), shared)))
        last = path
    return tagged


def from_tags(intent: str, words: Sequence[str], tags: Sequence[Tag]) -> Node:
    """Any tags give a tree: a node that cannot be continued is started anew."""
    open_nodes = [Node(intent)]
    for word, (path, shared) in zip(words, tags, strict=True):
        depth = 0
        while depth < min(shared, len(open_nodes) - 1) and open_nodes[depth + 1].label == path[depth]:
            depth += 1
        del open_nodes[depth + 1 :]
        for label in path[depth:]:
            open_nodes[-1].children.append(node := Node(label))
            open_nodes.append(node)
        open_nodes[-1].children.append(word)
    return open_nodes[0]


def _leaves(node: Node, path: tuple[Node, ...]) -> Iterator[tuple[str, tuple[Node, ...]]]:
    for is_text, group in groupby(node.children, lambda child: isinstance(child, str)):
        if is_text:
            yield from ((word, path) for word in spoken([*map(str, group)]).split())
        else:
            yield from (leaf for own in group if isinstance(own, Node) for leaf in _leaves(own, (*path, own)))
