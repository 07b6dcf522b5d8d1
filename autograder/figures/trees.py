"""A tree, drawn from left to right."""

from biograde.autograder.answers.newick import parse
from biograde.autograder.figures.figure import Figure

MAX_LEAVES = 60
_WIDTH, _ROW = 260, 30


def tree(newick: str, caption: str) -> Figure | None:
    """Branches to scale, or of equal length if the tree gives none. None if it is too large."""
    nodes = parse(newick)
    leaves = [place for place, node in enumerate(nodes) if not node.children]
    if len(leaves) > MAX_LEAVES or len(nodes) > 3 * MAX_LEAVES:
        return None
    to_scale = any((node.length or 0) > 0 for node in nodes[:-1])
    depth = [0.0] * len(nodes)
    for place in reversed(range(len(nodes))):
        for child in nodes[place].children:
            depth[child] = depth[place] + (max(nodes[child].length or 0, 0) if to_scale else 1)
    x = [round(8 + _WIDTH * d / (max(depth) or 1), 1) for d in depth]
    y = {leaf: _ROW * (row + 0.7) for row, leaf in enumerate(leaves)}
    branches = []
    for place, node in enumerate(nodes):
        if node.children:
            y[place] = (y[node.children[0]] + y[node.children[-1]]) / 2
        for child in node.children:
            length = nodes[child].length
            label = f"{length:.3g}" if length is not None and x[child] - x[place] > 30 else ""
            branches.append((x[place], y[place], x[child], y[child], label))
    context = {
        "branches": branches,
        "leaves": [(x[leaf], y[leaf], nodes[leaf].name[:24]) for leaf in leaves],
        "width": _WIDTH + 24 + 8 * min(24, max(len(nodes[leaf].name) for leaf in leaves)),
        "height": _ROW * len(leaves) + 8,
    }
    return Figure("tree.svg", caption, context)
