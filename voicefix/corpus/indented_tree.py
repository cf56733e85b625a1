"""Parse trees with a node on each line, indented under its parent, as in the steering paper's Listing 2."""

import re

from voicefix.corpus.parse_tree import Node, read_brackets
from voicefix.errors import InputError

MOST_NODES = 200
_PAYLOAD = re.compile(r"\(.*\)$")


def read_tree(text: str) -> Node:
    """TOP's brackets or an indented tree."""
    if text.count("[IN:") + text.count("[SL:") + text.strip().count("\n") > MOST_NODES:
        raise InputError(f"the parse has over {MOST_NODES} nodes, which is the limit")
    return read_brackets(text) if text.lstrip().startswith("[") else read_indented(text)


def read_indented(text: str) -> Node:
    """Payloads are left out, so `.hour.Int(10)` is the node `.hour.Int`, and the tree has no words."""
    open_nodes = [(-1, top := Node(""))]
    for number, line in enumerate(text.expandtabs().splitlines(), 1):
        if not line.strip():
            continue
        indent, closed = len(line) - len(line.lstrip()), None
        while indent <= open_nodes[-1][0]:
            closed, _ = open_nodes.pop()
        if closed not in (None, indent):
            raise InputError(f"line {number} of the parse is indented like no line above it")
        open_nodes[-1][1].children.append(node := Node(_PAYLOAD.sub("", line.strip())))
        open_nodes.append((indent, node))
    if len(top.children) != 1 or isinstance(top.children[0], str):
        raise InputError("the parse is not one tree: indent each node under its parent")
    return top.children[0]
