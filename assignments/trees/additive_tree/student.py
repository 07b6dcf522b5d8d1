"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

import numpy as np

from biograde import makes
from biograde.assignments.trees.additive_tree.data import original

Matrix = np.typing.NDArray[np.float64]
Row = dict[str, float]
Rows = dict[str, Row]
given = original()
leaves, leaf_distances = given.leaves, given.leaf_distances

# %% limb_lengths
from itertools import combinations

D = leaf_distances
limb_lengths = {}
for j, name in enumerate(leaves):
    others = [i for i in range(len(leaves)) if i != j]
    if makes("half_the_nearest"):
        twice = min(D[i, j] for i in others)
    elif makes("one_triple_only"):
        i, k = others[:2]
        twice = D[i, j] + D[j, k] - D[i, k]
    else:
        twice = min(D[i, j] + D[j, k] - D[i, k] for i, k in combinations(others, 2))
    limb_lengths[name] = twice if makes("limb_not_halved") else twice / 2


# %% nj_scores
def as_dicts(names: list[str], matrix: Matrix) -> Rows:
    return {
        a: dict(zip(names, row, strict=True)) for a, row in zip(names, matrix.tolist(), strict=True)
    }


def q_value(d: Rows, a: str, b: str) -> float:
    factor = len(d) if makes("wrong_factor") else len(d) - 2
    if makes("scaled_criterion"):
        return d[a][b] - (sum(d[a].values()) + sum(d[b].values())) / factor
    else:
        return factor * d[a][b] - sum(d[a].values()) - sum(d[b].values())


between = as_dicts(leaves, leaf_distances)
nj_scores = {other: q_value(between, leaves[0], other) for other in leaves[1:]}


# %% nj_pair
def neighbours(d: Rows) -> tuple[str, str]:
    return (max if makes("greatest_score") else min)(
        combinations(d, 2),
        key=lambda pair: d[pair[0]][pair[1]] if makes("closest_pair") else q_value(d, *pair),
    )


nj_pair = neighbours(between)


# %% nj_branches
def two_branches(d: Rows, a: str, b: str) -> Row:
    if makes("even_branches"):
        shift = 0.0
    elif makes("branches_exchanged"):
        shift = (sum(d[b].values()) - sum(d[a].values())) / (2 * (len(d) - 2))
    else:
        shift = (sum(d[a].values()) - sum(d[b].values())) / (2 * (len(d) - 2))
    return {a: d[a][b] / 2 + shift, b: d[a][b] / 2 - shift}


nj_branches = two_branches(between, *nj_pair)


# %% nj_distances
def from_new_node(d: Rows, a: str, b: str) -> Row:
    if makes("plain_average"):
        return {k: (d[a][k] + d[b][k]) / 2 for k in d if k not in (a, b)}
    else:
        return {k: (d[a][k] + d[b][k] - d[a][b]) / 2 for k in d if k not in (a, b)}


nj_distances = from_new_node(between, *nj_pair)


# %% unrooted_tree
def join_all(names: list[str], matrix: Matrix) -> str:
    d = as_dicts(names, matrix)
    while len(d) > 3:
        a, b = neighbours(d)
        length, row = two_branches(d, a, b), from_new_node(d, a, b)
        u = f"({a}:{length[a]:.4f},{b}:{length[b]:.4f})"
        keep = [u if k == a else k for k in d if k != b]
        d = {k: {m: d[k][m] for m in row} | {u: row[k]} if k != u else row | {u: 0} for k in keep}
    a, b, c = d
    half = (d[a][b] + d[a][c] + d[b][c]) / 2
    return f"({a}:{half - d[b][c]:.4f},{b}:{half - d[a][c]:.4f},{c}:{half - d[a][b]:.4f});"


if makes("upgma_instead"):
    groups = {name: ([i], 0.0) for i, name in enumerate(leaves)}

    def mean(pair: tuple[str, str]) -> float:
        return float(D[np.ix_(groups[pair[0]][0], groups[pair[1]][0])].mean())

    while len(groups) > 1:
        a, b = min(combinations(groups, 2), key=mean)
        top = mean((a, b)) / 2
        (in_a, low_a), (in_b, low_b) = groups.pop(a), groups.pop(b)
        unrooted_tree = f"({a}:{top - low_a},{b}:{top - low_b})"
        groups[unrooted_tree] = in_a + in_b, top
else:
    unrooted_tree = join_all(leaves, leaf_distances)
unrooted_tree


# %% join_neighbours
def join_neighbours(taxa: list[str], distances: Matrix) -> str:
    return join_all(taxa, distances)


# %% neighbours_argument
"""
The closest two leaves are not neighbours in my tree: both have short limbs, so they are close even
across an inner branch. UPGMA assumes a clock and would join them first. Q subtracts each leaf's
total distance to the rest, which cancels the length of its limb.
"""
