"""Known mistakes, the other answers that ties allow, and what may be followed from."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial

from biograde import Tree
from biograde.assignments.trees.phylogeny.data import Data
from biograde.assignments.trees.phylogeny.problem import (
    four_point_sums,
    is_additive,
    merged_distances,
    problem,
    three_taxon_edges,
    triangle_slack,
    upgma,
    upgma_heights,
    upgma_tree,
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


@triangle_slack.misconception(
    "A detour by way of one of its own ends always has slack 0. Take three different taxa.",
    always=False,
)
def repeated_taxon(data: Data) -> float:
    return min(0.0, data.triangle.slack)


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
    parts=[upgma_heights, upgma],  # The first merge is of two single taxa, which weigh the same.
)
wpgma.on(upgma_tree)(partial(tree_by, clustering.weighted))

single_linkage = problem.misconception(
    "single_linkage",
    "This is single linkage: it keeps the smaller of two distances. UPGMA uses the mean over all "
    "pairs of taxa.",
    linkage=clustering.single,
)
single_linkage.on(upgma_tree)(partial(tree_by, clustering.single))

complete_linkage = problem.misconception(
    "complete_linkage",
    "This is complete linkage: it keeps the larger of two distances. UPGMA uses the mean over all "
    "pairs of taxa.",
    linkage=clustering.complete,
)
complete_linkage.on(upgma_tree)(partial(tree_by, clustering.complete))


@merged_distances.also_right
def other_first_merges(data: Data) -> Iterator[dict[str, float]]:
    if data.upgma[0].tied:
        clusters = clustering.singletons(len(data.taxa))
        yield from map(data.after, clustering.closest_pairs(data.distances, clusters))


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
