"""Graphs, compared by their edges."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .choices import Choice
from .kind import Kind, Labels, Unreadable, net_share, not_a, some, tally
from .labels import is_container, is_numbered, items, respelled
from .plain import MAX_ITEMS, key_text

_ARROW = re.compile(r"\s*(?:-+>|→|--|:)\s*")

Edge = tuple[str, str, Any]
"""Two nodes, and whatever was said about the edge."""


@dataclass(frozen=True)
class Graph(Kind):
    """It reads as a sorted list of edges `[from, to]`, or `[from, to, weight]`. Nodes are text."""

    directed: bool = True
    repeats: bool = False
    """Whether it counts how many times an edge occurs."""
    weights: Kind | None = None
    nodes: Labels | None = None
    partial: bool = True
    nested = True

    def __post_init__(self) -> None:
        if self.repeats and self.weights:
            raise TypeError("a Graph has repeats or weights, and not both")

    @cached_property
    def _choice(self) -> Choice | None:
        return None if self.nodes is None else Choice(self.nodes)

    def read(self, value: Any) -> list[list[Any]]:
        if isinstance(value, str):
            value = _from_lines(value) or value
        if not is_container(value):
            raise not_a(self.describe(), value)
        adjacent = isinstance(value, dict) and not _is_edge_table(value)
        edges = list(self._adjacent(value) if adjacent else self._listed(value))
        if self.weights:
            weighted: dict[tuple[str, str], Any] = {}
            for start, end, about in edges:
                weight = self._weight(about)
                if weighted.setdefault(self._ends(start, end), weight) != weight:
                    raise Unreadable(f"The edge {self._shown([start, end])} has two weights.")
            return [[*ends, weighted[ends]] for ends in sorted(weighted)]
        counts: Counter[tuple[str, str]] = Counter()
        for start, end, about in edges:
            counts[start, end] += _times(about)
        merged: Counter[tuple[str, str]] = Counter()
        for (start, end), count in counts.items():
            ends = self._ends(start, end)
            # The neighbours of each node list an undirected edge at one of its ends, or at both.
            merged[ends] = max(merged[ends], count) if adjacent else merged[ends] + count
        if sum(merged.values()) > MAX_ITEMS:
            raise Unreadable(f"The graph has more than {MAX_ITEMS:,} edges.")
        return [list(ends) for ends in sorted(merged.elements() if self.repeats else +merged)]

    def _ends(self, start: str, end: str) -> tuple[str, str]:
        return (start, end) if self.directed or start <= end else (end, start)

    def _node(self, value: Any) -> str:
        if value is None or isinstance(value, (dict, bool)):
            raise not_a("a node", value)
        return self._choice.read(value) if self._choice else key_text(value).strip()

    def _listed(self, value: Any) -> Iterator[Edge]:
        rows = [_edge_row(row) for _, row in items(value)]
        # The third item of a networkx multigraph's edge is a key, which counts from 0.
        keyed = not self.weights and any(row[2:] == [0] for row in rows)
        for row in rows:
            if (len(row) == 2 and isinstance(row[1], list) and not isinstance(row[0], list)) or (
                len(row) == 2 and isinstance(row[0], list) and type(row[1]) in (int, float)
            ):
                yield from self._adjacent({key_text(row[0]): row[1]})
            elif len(row) in (2, 3):
                about = None if len(row) == 2 or keyed else row[2]
                yield self._node(row[0]), self._node(row[1]), about
            else:
                raise not_a("an edge, as a pair of nodes", row)

    def _adjacent(self, value: dict[str, Any]) -> Iterator[Edge]:
        square = all(isinstance(row, dict) and row.keys() == value.keys() for row in value.values())
        for start, ends in value.items():
            if start.count(",") == 1 and not isinstance(ends, (list, str)):
                first, second = start.split(",")
                yield self._node(first), self._node(second), ends
            elif isinstance(ends, dict) and is_container(ends):
                for end, about in ends.items():
                    if not (square and about == 0):  # This is an adjacency matrix.
                        yield self._node(start), self._node(end), about
            else:
                for end in ends if isinstance(ends, list) else [] if ends is None else [ends]:
                    end, about = end if isinstance(end, list) and len(end) == 2 else (end, None)
                    yield self._node(start), self._node(end), about

    def _weight(self, about: Any) -> Any:
        assert self.weights
        if isinstance(about, dict):
            about = about.get("weight", about or None)
        return None if about is None else self.weights.read(about)

    def _compare(self, given: Any, expected: Any) -> tuple[list[tuple[Any, float]], list[Any]]:
        """The credit of each given edge that belongs, and the edges that do not."""
        nodes = [{node for edge in each for node in edge[:2]} for each in (given, expected)]
        meant = respelled(*nodes)
        wanted: dict[tuple[str, str], list[Any]] = {}
        for edge in expected:
            wanted.setdefault((edge[0], edge[1]), []).append(edge[2:])
        credits, extra = [], []
        for edge in given:
            if free := wanted.get(self._ends(meant[edge[0]], meant[edge[1]])):
                weight, credit = free.pop(), 1.0
                if self.weights:
                    known = edge[2] is not None and weight[0] is not None
                    credit = (1 + (known and self.weights.credit(edge[2], weight[0]))) / 2
                credits.append((edge, credit))
            else:
                extra.append(edge)
        return credits, extra

    def credit(self, given: Any, expected: Any) -> float:
        credits, extra = self._compare(given, expected)
        others = self._possible(expected) - len(expected)
        # In a dense graph there are few wrong edges with which to cancel the right ones.
        cost = len(expected) / others if 0 < others < len(expected) else 1
        share = net_share(sum(credit for _, credit in credits), len(expected), len(extra) * cost)
        return share if self.partial else float(share == 1)

    def _possible(self, edges: Any) -> int:
        nodes = len({node for edge in edges for node in edge[:2]})
        return nodes * (nodes - 1) // (1 if self.directed else 2)

    def describe(self) -> str:
        ends = "from, to" if self.directed else "node, node"
        return (
            f"{'a directed' if self.directed else 'an undirected'} graph: a list of edges "
            f"`({ends}{', weight' * bool(self.weights)})`, a dict of each node's "
            f"{'successors' if self.directed else 'neighbours'}, or a networkx graph"
            + (f"; each weight {self.weights.describe()}" if self.weights else "")
            + "; an edge that repeats is there as many times" * self.repeats
        )

    def _shown(self, edge: list[Any]) -> str:
        return f"{edge[0]} {'->' if self.directed else '--'} {edge[1]}"

    def show(self, value: Any) -> str:
        if self.weights:
            weights = ("?" if edge[2] is None else self.weights.show(edge[2]) for edge in value)
            return "\n".join(f"{self._shown(e)} ({weight})" for e, weight in zip(value, weights))
        ends: dict[str, list[str]] = {}
        for start, end in value:
            ends.setdefault(start, []).append(end)
        return "\n".join(self._shown([start, ", ".join(each)]) for start, each in ends.items())

    def rounded(self, value: Any) -> Any:
        if not self.weights:
            return value
        return [[a, b, w if w is None else self.weights.rounded(w)] for a, b, w in value]

    def flaw(self, value: Any) -> str:
        bare = [self._shown(edge) for edge in value if edge[2:] == [None]]
        return f"There is no weight for {some(bare)}." if bare else ""

    def differences(self, given: Any, expected: Any) -> str:
        credits, extra = self._compare(given, expected)
        wrong = [self._shown(edge) for edge, credit in credits if credit < 1]
        missing = len(expected) - len(credits)
        edges = tally("edges", len(expected), missing, list(map(self._shown, extra)))
        return (edges + (f"Edges with a wrong weight: {some(wrong)}." if wrong else "")).strip()

    def misfit(self, solution: Any) -> str:
        if self.repeats or self.weights or not self.directed:
            return ""
        counted = Graph(repeats=True).read(solution)
        if len(counted) > len({tuple(edge) for edge in counted}):
            return "has an edge that repeats. Use Graph(repeats=True), or return each edge once"
        return ""


def _times(about: Any) -> int:
    """How often an edge occurs, by its count or by networkx's dict of parallel edges."""
    if isinstance(about, dict):
        if about and all(isinstance(each, dict) for each in about.values()):
            return len(about)
        about = about.get("count", about.get("multiplicity", about.get("weight")))
    counted = isinstance(about, (int, float)) and about >= 0 and about == int(about)
    return int(about) if counted else 1


def _is_edge_table(value: dict[str, Any]) -> bool:
    """A DataFrame of edges that was sorted or filtered has a dict of numbered rows."""
    rows = value.values()
    return is_numbered(value) and all(
        isinstance(r, dict) and r and not is_numbered(r) for r in rows
    )


def _edge_row(row: Any) -> list[Any]:
    if isinstance(row, str):
        return _ARROW.split(row.strip())
    if not is_container(row):
        raise not_a("an edge, as a pair of nodes", row)
    if isinstance(row, list):
        return row
    first = ("from", "source", "to", "target")
    return [row[k] for k in sorted(row, key=lambda k: first.index(k) if k in first else 9)]


def _from_lines(text: str) -> dict[str, list[Any]] | None:
    """Lines such as `A -> B, C` or `A -> B (0.5)`."""
    graph: dict[str, list[Any]] = {}
    for line in filter(None, map(str.strip, re.split(r"[\n;]", text))):
        start, *rest = _ARROW.split(line)
        if len(rest) != 1:
            return None
        ends = re.findall(r"([^\s,()]+)(?: ?\(([^()]*)\))?", rest[0])
        graph.setdefault(start, []).extend([end, about or None] for end, about in ends)
    return graph
