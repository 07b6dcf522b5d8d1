"""Parse Newick text, without recursion."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache

from .kind import Unreadable, clip

_TOKEN = re.compile(r"""\[[^\[\]]*\]|'(?:[^']|'')*'|"[^"]*"|[(),:;]|[^(),:;\[\]]+|.""", re.DOTALL)


@dataclass
class Node:
    name: str = ""
    length: float | None = None
    children: list[int] = field(default_factory=list)


@lru_cache(maxsize=256)
def parse(text: str) -> tuple[Node, ...]:
    """The nodes, each after its children; so the root is last."""
    pieces = (piece.strip() for piece in _TOKEN.findall(re.sub(r"(?<=[(,])\s+", "", text.strip())))
    tokens = [piece for piece in pieces if piece and not (piece[0] == "[" and piece[-1] == "]")]
    while tokens and tokens[-1] == ";":
        tokens.pop()
    nodes: list[Node] = []
    open_groups: list[list[int]] = [[]]
    node, previous = Node(), "("
    for token in [*tokens, ","]:
        if previous == ":":
            node.length = _length(token)
        elif token == "(" and previous in ("(", ","):
            open_groups.append([])
        elif token in (",", ")"):
            if not node.name and not node.children:
                raise Unreadable("The tree has a leaf with no name.")
            open_groups[-1].append(len(nodes))
            nodes.append(node)
            if token == ")" and len(open_groups) == 1:
                raise Unreadable("The tree closes a bracket that it never opened.")
            node = Node(children=open_groups.pop() if token == ")" else [])
        elif token not in "(:;[]" and previous in ("(", ",", ")"):
            quoted = len(token) > 1 and token[0] == token[-1] and token[0] in "'\""
            node.name = token[1:-1].replace("''", "'") if quoted else token
        elif token != ":" or node.length is not None:
            raise Unreadable(f"Cannot read the tree at {clip(token)!r}, after {clip(previous)!r}.")
        previous = token
    if len(open_groups) > 1:
        raise Unreadable("The tree leaves a bracket open.")
    if len(open_groups[0]) > 1:
        nodes.append(Node(children=open_groups[0]))
    return tuple(nodes)


def _length(token: str) -> float:
    try:
        length = float(token.replace("−", "-"))
    except ValueError:
        length = math.nan
    if not abs(length) < 1e100:
        raise Unreadable(f"The branch length {clip(token)!r} is not a number.")
    return length
