"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from typing import Any

import numpy as np

from biograde import makes
from biograde.assignments.trees.phylogeny.data import original

Matrix = np.typing.NDArray[np.float64]
given = original()
pair_symbols, quartet = given.pair_symbols, given.quartet
taxa, distances = given.taxa, given.distances
metric_taxa, metric_distances = taxa, distances

# %% three_taxon_edges
if makes("edges_exchanged"):
    ab, bc, ac = pair_symbols["A", "B"], pair_symbols["A", "C"], pair_symbols["B", "C"]
else:
    ab, ac, bc = pair_symbols["A", "B"], pair_symbols["A", "C"], pair_symbols["B", "C"]
if makes("not_halved"):
    edge = "({} + {} - {})"
elif makes("squared"):
    edge = "({} + {} - {})**2"
else:
    edge = "0.5 * ({} + {} - {})"
if makes("half_of_each_distance"):
    three_taxon_edges = {"A": f"{ab}/2", "B": f"{ac}/2", "C": f"{bc}/2"}
else:
    three_taxon_edges = {
        "A": edge.format(ab, ac, bc),
        "B": edge.format(ab, bc, ac),
        "C": edge.format(ac, bc, ab),
    }

# %% triangle_slack
from itertools import combinations, permutations, product

triangle_slack = min(
    distances[i, k] + distances[k, j] - distances[i, j]
    for i, j, k in (
        product(range(len(taxa)), repeat=3)
        if makes("repeated_taxon")
        else permutations(range(len(taxa)), 3)
    )
)
print(triangle_slack)

# %% is_metric
is_metric = triangle_slack > -1e-9


# %% four_point_sums
def sums(i: int, j: int, k: int, m: int) -> list[float]:
    d = distances
    return sorted([d[i, j] + d[k, m], d[i, k] + d[j, m], d[i, m] + d[j, k]])


i, j, k, m = [taxa.index(name) for name in quartet]
if makes("pairs_share_a_taxon"):
    four_point_sums = [x + y for x, y in combinations(distances[i, [j, k, m]], 2)]
else:
    four_point_sums = sums(i, j, k, m)

# %% is_additive
if makes("three_point_test"):
    all_sums = [
        sorted(distances[p] for p in combinations(t, 2)) for t in combinations(range(len(taxa)), 3)
    ]
else:
    all_sums = [sums(*four) for four in combinations(range(len(taxa)), 4)]
if makes("metric_implies_additive"):
    is_additive = is_metric
elif makes("wrong_sums_compared"):
    is_additive = all(abs(s[2] - s[0]) < 1e-9 for s in all_sums)
else:
    is_additive = all(abs(s[2] - s[1]) < 1e-9 for s in all_sums)

# %% metric_slack
# A class that shares one matrix has no second one.
names2, d2 = globals().get("metric_taxa", taxa), globals().get("metric_distances", distances)
metric_slack = min(
    d2[i, k] + d2[k, j] - d2[i, j]
    for i, j, k in (
        product(range(len(d2)), repeat=3)
        if makes("repeated_taxon")
        else permutations(range(len(d2)), 3)
    )
)

# %% violating_quartet
for i, j, k, m in list(combinations(range(len(d2)), 4))[:: 1 if makes("first_quartet") else -1]:
    three = sorted([d2[i, j] + d2[k, m], d2[i, k] + d2[j, m], d2[i, m] + d2[j, k]])
    if three[2] - three[0 if makes("first_quartet") else 1] > 1e-9:
        break
violating_quartet = [names2[row] for row in (i, j, k, m)]

# %% violating_sums
violating_sums = three

# %% violation_argument
"""
The matrix is symmetric and positive off its zero diagonal. I checked the triangle inequality for
every three taxa: the smallest slack is above 0, so it is a metric. In a tree, two of a quartet's
sums cover the four outer paths once and the inner path twice, so the two largest are equal. In my
quartet they differ, and a tree for all the taxa would have to fit these four, so there is none.
"""

# %% merged_distances
a, b = min(combinations(range(len(taxa)), 2), key=lambda pair: distances[pair])
merged_distances = {
    name: (
        min(distances[a, c], distances[b, c])
        if makes("single_linkage")
        else max(distances[a, c], distances[b, c])
        if makes("complete_linkage")
        else np.mean([distances[a, c], distances[b, c]])
    )
    for c, name in enumerate(taxa)
    if c not in (a, b)
}


# %% upgma_merges
def gap(one: list[int], other: list[int]) -> Any:
    block = distances[np.ix_(one, other)]
    if makes("single_linkage"):
        return block.min()
    elif makes("complete_linkage"):
        return block.max()
    elif makes("wpgma"):
        return weight[one] @ block @ weight[other]
    else:
        return block.mean()


groups = [[row] for row in range(len(taxa))]
if makes("wpgma"):
    weight = np.ones(len(taxa))
upgma_merges, tables = [], []
while len(groups) > 1:
    one, other = min(combinations(groups, 2), key=lambda pair: gap(*pair))
    groups = [group for group in groups if group not in (one, other)] + [one + other]
    if makes("wpgma"):
        weight[one + other] /= 2
    upgma_merges.append([taxa[row] for row in one + other])
    tables.append([[gap(g, h) if g != h else 0 for h in groups] for g in groups])

# %% upgma_matrices
upgma_matrices = tables[:-1][:6]


# %% upgma_heights
def build(names: list[str], matrix: Matrix) -> tuple[list[float], str]:
    d = {(a, b): matrix[i][j] for i, a in enumerate(names) for j, b in enumerate(names)}
    size = dict.fromkeys(names, 1)
    height = dict.fromkeys(names, 0)
    levels = []
    while len(size) > 1:
        a, b = min(combinations(size, 2), key=d.__getitem__)
        h = d[a, b] if makes("height_not_halved") else d[a, b] / 2
        if makes("height_as_edge"):
            new = f"({a}:{h:.4f},{b}:{h:.4f})"
        else:
            new = f"({a}:{h - height[a]:.4f},{b}:{h - height[b]:.4f})"
        na, nb = size.pop(a), size.pop(b)
        for c in size:
            if makes("single_linkage"):
                d[c, new] = d[new, c] = min(d[a, c], d[b, c])
            elif makes("complete_linkage"):
                d[c, new] = d[new, c] = max(d[a, c], d[b, c])
            elif makes("wpgma"):
                d[c, new] = d[new, c] = (d[a, c] + d[b, c]) / 2
            else:
                d[c, new] = d[new, c] = (na * d[a, c] + nb * d[b, c]) / (na + nb)
        size[new], height[new] = na + nb, h
        levels.append(h)
    return levels, new + ";"


upgma_heights = [round(h, 3) for h in build(taxa, distances)[0]]

# %% upgma_tree
if makes("neighbour_joining"):
    from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor

    lower = [distances[i, : i + 1].tolist() for i in range(len(taxa))]
    upgma_tree: Any = DistanceTreeConstructor().nj(DistanceMatrix(taxa, lower))
else:
    upgma_tree = build(taxa, distances)[1]
upgma_tree


# %% upgma
def upgma(taxa: list[str], distances: Matrix) -> str:
    return build(taxa, distances)[1]


# %% additivity_argument
"""
A tree fits only if the two largest of the three sums are equal in every quartet, so one quartet
with different sums is enough to rule it out. My UPGMA paths differ from the matrix, because UPGMA
puts all leaves at the same depth, as if there were a molecular clock.
"""
