"""A directed graph with its nodes on a circle, and a walk through it."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from biograde.autograder.figures.figure import Figure

MAX_NODES, MAX_EDGES, MAX_LABEL = 60, 120, 12
Edges = Sequence[Sequence[str]]


def graph(edges: Edges, caption: str, *, walk: Edges | None = None) -> Figure | None:
    """Each edge and each step of the `walk` is a pair of nodes. None if there is too much to draw.

    A step uses up one edge. Steps that find none, and edges that are left, are drawn differently.
    """
    if len(edges) > MAX_EDGES or len(walk or ()) > MAX_EDGES:
        return None
    unused, arrows = Counter((a, b) for a, b in edges), []
    for number, (a, b) in enumerate(walk or (), 1):
        arrows.append((a, b, "taken" if unused[a, b] > 0 else "missing", number))
        unused[a, b] -= 1
    arrows += [(a, b, "taken" if walk is None else "unused", 0) for a, b in unused.elements()]
    nodes = _in_order(edges, walk or ())
    if not 0 < len(nodes) <= MAX_NODES or max(map(len, nodes)) > MAX_LABEL:
        return None
    radius = max(70, 5.5 * len(nodes))
    turn = {
        node: cmath.exp(1j * math.tau * (n / len(nodes) - 0.25)) for n, node in enumerate(nodes)
    }
    drawn, copies = [], Counter[tuple[str, str]]()
    for a, b, style, number in arrows:
        is_next = nodes.index(b) - nodes.index(a) == 1
        shape = _arrow(radius * turn[a], radius * turn[b], copies[a, b], is_next)
        drawn.append(shape | {"style": style, "number": 0 if is_next else number})
        copies[a, b] += 1
    half_label = 3.6 * max(map(len, nodes))
    labels = [
        (node, _xy(radius * at), _xy((radius + 12) * at + half_label * at.real + 4j))
        for node, at in turn.items()
    ]
    size = {"across": round(radius + 2 * half_label + 16), "down": round(radius + 24)}
    return Figure("graph.svg", caption, {"arrows": drawn, "nodes": labels, **size})


def _in_order(edges: Edges, walk: Edges) -> list[str]:
    """As the walk meets them, then depth first, so that most edges join neighbours."""
    placed = dict.fromkeys(node for step in walk for node in step)
    targets = {b for _, b in edges}
    pending = sorted({a for a, _ in edges}, key=lambda a: (a in placed, a not in targets, a))
    explored = set()
    while pending:
        if (node := pending.pop()) not in explored:
            explored.add(node)
            placed[node] = None
            pending += [b for a, b in edges if a == node]
    return list(placed)


def _arrow(start: complex, end: complex, copy: int, is_next: bool) -> dict[str, Any]:
    """A cubic curve, which bends further for each copy of the edge, and its head."""
    if start == end:
        inwards = -start / abs(start) * (34 + 12 * copy)
        first, second = start + inwards * (1 + 0.5j), start + inwards * (1 - 0.5j)
    else:
        along = end - start
        bend = 1j * along / abs(along) * (14 * copy + (0 if is_next else 0.2 * abs(along)))
        inwards = 0 if is_next else -0.2 * (start + end)
        first, second = (start + along * share + bend + inwards for share in (1 / 3, 2 / 3))
    heading = (end - second) / abs(end - second)
    tip = end - 4 * heading
    return {
        "curve": [_xy(point) for point in (start, first, second, tip - 4 * heading)],
        "head": [_xy(tip - heading * corner) for corner in (0, 8 + 3.5j, 8 - 3.5j)],
        "middle": _xy((start + 3 * first + 3 * second + end) / 8),
    }


def _xy(point: complex) -> tuple[float, float]:
    return round(point.real, 1), round(point.imag, 1)
