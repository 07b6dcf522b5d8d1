"""A rooted tree with something written at every node."""

from collections.abc import Collection, Mapping, Sequence

from biograde.autograder.figures.figure import Figure
from biograde.autograder.figures.trees import MAX_LEAVES

_ROW, _LETTER, _LONGEST = 34, 8, 24


def labelled_tree(
    children: Mapping[str, Sequence[str]],
    labels: Mapping[str, str],
    caption: str,
    marked: Collection[str] = (),
) -> Figure | None:
    """`children` has each inner node after its own, and the root last. The branch above a `marked`
    node stands out. None if the tree is too large."""
    if not 0 < len(children) < MAX_LEAVES:
        return None
    root, leaves = list(children)[-1], []
    waiting = [root]
    while waiting:
        if (node := waiting.pop()) in children:
            waiting += reversed(children[node])
        else:
            leaves.append(node)
    y = {leaf: _ROW * (row + 0.8) for row, leaf in enumerate(leaves)}
    height = dict.fromkeys(leaves, 0)
    for node, below in children.items():
        y[node] = (y[below[0]] + y[below[-1]]) / 2
        height[node] = 1 + max(height[child] for child in below)
    shown = {node: labels.get(node, "")[:_LONGEST] for node in y}
    box = 12 + _LETTER * max(map(len, shown.values()))
    x = {node: box / 2 + 32 + (box + 34) * (height[root] - height[node]) for node in y}
    context = {
        "branches": [
            (x[node], y[node], x[child], y[child], child in marked)
            for node, below in children.items()
            for child in below
        ],
        "nodes": [(x[node], y[node], node[:_LONGEST], shown[node], node in children) for node in y],
        "letter": _LETTER,
        "width": x[leaves[0]] + box / 2 + 12 + _LETTER * min(_LONGEST, max(map(len, leaves))),
        "height": _ROW * (len(leaves) + 0.4),
    }
    return Figure("labelled_tree.svg", caption, context)
