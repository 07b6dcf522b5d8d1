"""A tree, drawn from left to right."""

from biograde.autograder.answers.newick import parse
from biograde.autograder.figures.figure import Figure

MAX_LEAVES = 60
_WIDTH, _ROW, _LETTER, _DIGIT, _LONGEST = 320, 30, 8, 7, 24


def tree(newick: str, caption: str) -> Figure | None:
    """Branches to scale, or of equal length if the tree gives none. One that is too short for its
    label is stretched. None if the tree is too large."""
    nodes = parse(newick)
    leaves = [place for place, node in enumerate(nodes) if not node.children]
    if len(leaves) > MAX_LEAVES or len(nodes) > 3 * MAX_LEAVES:
        return None
    to_scale = any((node.length or 0) > 0 for node in nodes[:-1])
    depth = [0.0] * len(nodes)
    for place in reversed(range(len(nodes))):
        for child in nodes[place].children:
            depth[child] = depth[place] + (max(nodes[child].length or 0, 0) if to_scale else 1)
    labels = ["" if node.length is None else f"{node.length:.4g}" for node in nodes]
    first_leaf = nodes[-1].name[:_LONGEST] if len(nodes[-1].children) == 1 else ""
    margin, scale = 8 + _LETTER * len(first_leaf), _WIDTH / (max(depth) or 1)
    x = [round(margin + scale * d, 1) for d in depth]
    for place in reversed(range(len(nodes))):
        for child in nodes[place].children:
            x[child] = max(x[child], x[place] + 8 + _DIGIT * len(labels[child]))
    y = {leaf: _ROW * (row + 0.7) for row, leaf in enumerate(leaves)}
    branches = []
    for place, node in enumerate(nodes):
        if node.children:
            y[place] = (y[node.children[0]] + y[node.children[-1]]) / 2
        for child in node.children:
            branches.append((x[place], y[place], x[child], y[child], labels[child]))
    named = [(x[leaf], y[leaf], nodes[leaf].name[:_LONGEST]) for leaf in leaves]
    context = {
        "branches": branches,
        "leaves": named + [(-4, y[len(nodes) - 1], first_leaf)] * bool(first_leaf),
        "width": max(left + 16 + _LETTER * len(name) for left, _, name in named),
        "height": _ROW * len(leaves) + 8,
    }
    return Figure("tree.svg", caption, context)
