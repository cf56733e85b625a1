"""Parse trees in TOP's brackets: `[IN:GET_WEATHER weather in [SL:LOCATION Lima ] ]`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from voicefix.corpus.text import normalise
from voicefix.errors import InputError


@dataclass
class Node:
    label: str
    children: list[Node | str] = field(default_factory=list)

    @property
    def tokens(self) -> list[str]:
        return [
            token
            for child in self.children
            for token in ([child] if isinstance(child, str) else child.tokens)
        ]

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            if isinstance(child, Node):
                yield from child.walk()


def read_brackets(text: str) -> Node:
    open_nodes = [top := Node("")]
    for token in text.split():
        if token.startswith(("[IN:", "[SL:")):
            open_nodes[-1].children.append(node := Node(token[1:]))
            open_nodes.append(node)
        elif token == "]" and len(open_nodes) > 1:
            open_nodes.pop()
        else:
            open_nodes[-1].children.append(token)
    if len(open_nodes) > 1 or len(top.children) != 1 or isinstance(top.children[0], str):
        raise InputError("the parse is not one tree with matching brackets")
    return top.children[0]


def spoken(tokens: Sequence[str]) -> str:
    """TOP's tokens as normalised words: "What 's at 5 : 30" is "what's at five thirty"."""
    return normalise(re.sub(r" (?='|n't)| ?(:) ?", r"\1", " ".join(tokens)))
