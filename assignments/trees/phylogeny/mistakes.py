"""Known mistakes, the other answers that ties allow, and what may be followed from."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial

from biograde import Tree
from biograde.assignments.trees.phylogeny import history
from biograde.assignments.trees.phylogeny.data import LINKAGES, Data
from biograde.assignments.trees.phylogeny.history import Groups
from biograde.assignments.trees.phylogeny.problem import (
    four_point_sums,
    is_additive,
    merged_distances,
    metric_slack,
    problem,
    three_taxon_edges,
    triangle_slack,
    upgma,
    upgma_heights,
    upgma_matrices,
    upgma_merges,
    upgma_tree,
    violating_quartet,
    violating_sums,
)
from biograde.reference import distances as metric
from biograde.reference import newick
from biograde.reference import phylogeny as clustering
from biograde.reference.neighbour_joining import neighbour_joining
from biograde.reference.phylogeny import Linkage, Merge

problem.misconception(
    "not_halved",
    "Add two of your edges: you should get one distance back. How often does the sum of two paths "
    "from a taxon cover that taxon's own edge?",
    form="{}",
)
problem.misconception(
    "squared",
    "An edge is a length, in the same units as the distances, so nothing is squared. Write each "
    "distance as a sum of two edges and solve the three equations.",
    form="({})^2",
)


@three_taxon_edges.misconception(
    "The centre need not lie midway between two taxa. Each edge is on two paths, so it depends on "
    "all three distances."
)
def half_of_each_distance(data: Data) -> list[str]:
    return [f"{symbol}/2" for symbol in data.pair_symbols.values()]


@three_taxon_edges.misconception(
    "Two taxa have each other's edge. Which of the three paths does not use a taxon's own edge?"
)
def edges_exchanged(data: Data) -> list[str]:
    a, b, c = three_taxon_edges.solve(data)
    return [b, a, c]


repeated_taxon = problem.misconception(
    "repeated_taxon",
    "A detour by way of one of its own ends always has slack 0. Take three different taxa.",
    always=False,
)
repeated_taxon.on(triangle_slack)(lambda data: min(0.0, data.triangle.slack))
repeated_taxon.on(metric_slack)(lambda data: min(0.0, data.misfit.triangle.slack))


@four_point_sums.misconception(
    "The two pairs in a sum must have no taxon in common: each sum uses all four taxa once."
)
def pairs_share_a_taxon(data: Data) -> list[float]:
    first, *others = data.rows(data.quartet)
    return [a + b for a, b in itertools.combinations(data.distances[first, others], 2)]


@is_additive.misconception(
    "Every tree gives a metric, but not every metric comes from a tree. The triangle inequality "
    "is not enough: compare the sums of four taxa.",
    always=False,
)
def metric_implies_additive(data: Data) -> bool:
    return data.is_metric


@is_additive.misconception(
    "Only the two largest sums need be equal. The smallest falls short of them by twice the "
    "length of the quartet's inner edge.",
    always=False,
)
def wrong_sums_compared(data: Data) -> bool:
    smallest, middle, _ = sorted(four_point_sums.solve(data))
    return bool(data.is_additive and middle - smallest <= metric.tolerance(data.distances))


@is_additive.misconception(
    "A test on three taxa at a time asks for a molecular clock, which is more than is needed. "
    "A tree with unequal rates fits too.",
    always=False,
)
def three_point_test(data: Data) -> bool:
    return metric.is_ultrametric(data.distances)


@violating_quartet.misconception(
    "The two largest sums of these four taxa are equal, so a tree does fit them. The smallest sum "
    "may differ. Go through the quartets until the two largest differ.",
    always=False,
    shortcut=True,
)
def first_quartet(data: Data) -> list[str]:
    return data.misfit.taxa[:4]


@violating_quartet.accepts
def any_violation(data: Data, quartet: set[str]) -> bool:
    return metric.breaks_four_points(data.misfit.distances, data.misfit.rows(sorted(quartet)))


violating_sums.follows_if(any_violation)


def unhalved_tree(taxa: Sequence[str], merges: Sequence[Merge], _: Sequence[float]) -> str:
    return clustering.to_newick(taxa, merges, [merge.distance for merge in merges])


height_not_halved = problem.misconception(
    "height_not_halved",
    "The path between two leaves goes up to their common node and down again. How high is that "
    "node, if the whole path is as long as their distance?",
    write=unhalved_tree,
)


@height_not_halved.on(upgma_heights)
def merge_distances(data: Data) -> list[float]:
    return [merge.distance for merge in data.upgma]


def heights_as_edges(taxa: Sequence[str], merges: Sequence[Merge], heights: Sequence[float]) -> str:
    subtrees = [newick.leaf(taxon) for taxon in taxa]
    for merge, height in zip(merges, heights, strict=True):
        subtrees[merge.left] = newick.join((subtrees[half], height) for half in merge[:2])
    return subtrees[0] + ";"


problem.misconception(
    "height_as_edge",
    "A node's height is measured from the leaves, but a branch spans only from one node to the "
    "next. Check that all your leaves are equally far from the root.",
    write=heights_as_edges,
)


@upgma_tree.misconception(
    "This is the neighbour-joining tree. UPGMA assumes a molecular clock, so all its leaves are "
    "equally far from the root.",
    name="neighbour_joining",
    kind=Tree(lambda data: data.taxa, rooted=False),
    shortcut=True,
)
def joined_tree(data: Data) -> str:
    return neighbour_joining(data.taxa, data.distances).newick


def tree_by(linkage: Linkage, data: Data) -> str:
    """Another linkage has heights of its own, so its tree does not follow from the earlier part."""
    return clustering.to_newick(data.taxa, data.merges(linkage))


wpgma = problem.misconception(
    "wpgma",
    "This is WPGMA: it averages the two merged clusters as equals. In UPGMA every taxon counts "
    "once, so a larger cluster weighs more.",
    linkage=clustering.weighted,
    # The first merge is of two single taxa, which weigh the same.
    parts=[upgma_matrices, upgma_heights, upgma],
    sometimes=[upgma_matrices],
)
wpgma.on(upgma_tree)(partial(tree_by, clustering.weighted))

single_linkage = problem.misconception(
    "single_linkage",
    "This is single linkage: it keeps the smaller of two distances. UPGMA uses the mean over all "
    "pairs of taxa.",
    linkage=clustering.single,
    sometimes=[upgma_merges, upgma_matrices],
)
single_linkage.on(upgma_tree)(partial(tree_by, clustering.single))

complete_linkage = problem.misconception(
    "complete_linkage",
    "This is complete linkage: it keeps the larger of two distances. UPGMA uses the mean over all "
    "pairs of taxa.",
    linkage=clustering.complete,
    sometimes=[upgma_merges, upgma_matrices],
)
complete_linkage.on(upgma_tree)(partial(tree_by, clustering.complete))


@merged_distances.also_right
def other_first_merges(data: Data) -> Iterator[dict[str, float]]:
    if data.upgma[0].tied:
        clusters = clustering.singletons(len(data.taxa))
        yield from map(data.after, clustering.closest_pairs(data.distances, clusters))


@upgma_merges.accepts
def always_a_closest_pair(data: Data, groups: Groups) -> bool:
    return not any(history.closer_pairs(data, groups))


@upgma_merges.follows_if
def one_slip_in_the_row(data: Data, row: dict[str, float]) -> bool:
    """The closest pair was merged, by a known linkage or with a single distance amiss."""
    i, j = history.merged_pair(data, row)
    least = data.upgma[0].distance
    if data.distances[i, j] > least + metric.tolerance(data.distances) or min(row.values()) < least:
        return False
    rows = (data.after(Merge(i, j, least), linkage) for linkage in LINKAGES)
    right, *others = (sum(abs(row[k] - each[k]) > 0.001 for k in row) for each in rows)
    return right <= 1 or 0 in others


@upgma_matrices.follows_if
def merged_for_a_reason(data: Data, row: dict[str, float], groups: Groups) -> bool:
    """The merges are those of the row and a known linkage, or overlook one closer pair once."""
    if not one_slip_in_the_row(data, row):
        return False
    known = (upgma_merges.solve(data, row, linkage=linkage) for linkage in LINKAGES)
    closer = history.closer_pairs(data, groups)
    return (not closer[0] and sum(closer) <= 1) or any(
        list(map(sorted, each)) == groups for each in known
    )


@upgma_heights.also_right
def other_heights(data: Data) -> Iterator[list[float]]:
    return ([merge.height for merge in history] for history in data.histories)


@upgma_tree.also_right
def other_trees(data: Data) -> Iterator[str]:
    return (clustering.to_newick(data.taxa, history) for history in data.histories)


@upgma_tree.follows_if
def heights_in_range(data: Data, heights: list[float]) -> bool:
    return all(
        0.3 * m.height <= h <= 2.5 * m.height for m, h in zip(data.upgma, heights, strict=True)
    )
