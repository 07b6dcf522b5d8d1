"""UPGMA, and its relatives that differ in how they measure the distance to a new cluster.

Sokal RR, Michener CD (1958) A statistical method for evaluating systematic relationships.
Univ Kansas Sci Bull 38:1409-1438.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from biograde.reference import newick
from biograde.reference.distances import Distances, tolerance

Linkage = Callable[[Distances, Distances, int, int], Distances]
"""The distances to a new cluster, from the distances to its two halves and their sizes."""


def average(left: Distances, right: Distances, left_size: int, right_size: int) -> Distances:
    """UPGMA: the mean over all pairs of taxa."""
    return (left * left_size + right * right_size) / (left_size + right_size)


def weighted(left: Distances, right: Distances, *_: int) -> Distances:
    """WPGMA: both halves count alike, whatever their sizes."""
    return (left + right) / 2


def single(left: Distances, right: Distances, *_: int) -> Distances:
    return np.minimum(left, right)


def complete(left: Distances, right: Distances, *_: int) -> Distances:
    return np.maximum(left, right)


class Merge(NamedTuple):
    left: int
    """A cluster goes by its first taxon, so the merged one goes by `left`."""
    right: int
    distance: float
    tied: bool = False
    """Whether another pair was as close."""

    @property
    def height(self) -> float:
        return self.distance / 2


def cluster(distances: Distances, linkage: Linkage = average) -> list[Merge]:
    """Merge the two closest clusters until one is left. Ties go to the earliest taxa.

    >>> [merge.height for merge in cluster(np.array([[0, 2, 8], [2, 0, 4], [8, 4, 0.0]]))]
    [1.0, 3.0]
    """
    count, noise = len(distances), tolerance(distances)
    table = np.array(distances, dtype=float)
    np.fill_diagonal(table, np.inf)
    closest = table.min(axis=1)
    sizes = [1] * count
    merges = []
    for _ in range(count - 1):
        cut = closest[closest.argmin()] + noise
        (involved,) = (closest <= cut).nonzero()
        left = int(involved[0])
        right = int((table[left] <= cut).argmax())
        merges.append(Merge(left, right, float(table[left, right]), len(involved) > 2))

        merged = linkage(table[left], table[right], sizes[left], sizes[right])
        merged[left] = merged[right] = np.inf
        # Only the clusters whose closest neighbour has just changed need to look again.
        before = np.minimum(table[left], table[right])
        stale = (before <= closest) & (merged > closest)
        table[left] = table[:, left] = merged
        table[right] = table[:, right] = np.inf
        closest[stale] = table[stale].min(axis=1)
        sizes[left] += sizes[right]
    return merges


TreeWriter = Callable[[Sequence[str], Sequence[Merge], Sequence[float]], str]
"""Newick text, from the taxa, their merges and the height of each."""


def to_newick(
    taxa: Sequence[str], merges: Sequence[Merge], heights: Sequence[float] | None = None
) -> str:
    """The rooted tree, with its nodes at the merges' own heights unless others are given."""
    subtrees = [(newick.leaf(name), 0.0) for name in taxa]
    for merge, height in zip(merges, heights or [m.height for m in merges], strict=True):
        halves = (subtrees[merge.left], subtrees[merge.right])
        subtrees[merge.left] = newick.join((text, height - low) for text, low in halves), height
        subtrees[merge.right] = "", 0.0
    return subtrees[0][0] + ";"


Clusters = tuple[tuple[int, ...], ...]


def merged(clusters: Clusters, merge: Merge) -> Clusters:
    by_first = {members[0]: members for members in clusters}
    by_first[merge.left] = tuple(sorted(by_first[merge.left] + by_first.pop(merge.right)))
    return tuple(by_first.values())


def singletons(count: int) -> Clusters:
    return tuple((taxon,) for taxon in range(count))


def between(distances: Distances, clusters: Clusters) -> Distances:
    """UPGMA's matrix at any stage, straight from its definition."""
    weights = np.zeros((len(clusters), len(distances)))
    for row, members in enumerate(clusters):
        weights[row, members] = 1 / len(members)
    means = weights @ distances @ weights.T
    np.fill_diagonal(means, 0)
    return means


def reductions(
    distances: Distances, merges: Sequence[Merge], linkage: Linkage = average
) -> Iterator[tuple[Clusters, Distances]]:
    """The clusters after each of these merges, and the matrix between them."""
    clusters, table = singletons(len(distances)), np.array(distances, dtype=float)
    for merge in merges:
        sizes = {members[0]: len(members) for members in clusters}
        left, right = merge.left, merge.right
        table[left] = table[:, left] = linkage(table[left], table[right], sizes[left], sizes[right])
        table[left, left] = 0
        clusters = merged(clusters, merge)
        kept = [members[0] for members in clusters]
        yield clusters, table[kept][:, kept]


def closest_pairs(distances: Distances, clusters: Clusters) -> list[Merge]:
    """Every merge that UPGMA may make next."""
    table = between(distances, clusters)
    pairs = list(itertools.combinations(range(len(clusters)), 2))
    cut = min(table[pair] for pair in pairs) + tolerance(distances)
    return [
        Merge(clusters[a][0], clusters[b][0], float(table[a, b]))
        for a, b in pairs
        if table[a, b] <= cut
    ]


def tie_breaks(distances: Distances) -> Iterator[list[Merge]]:
    """Every partial history of UPGMA under any way to break ties, each set of clades once."""
    seen: set[frozenset[tuple[int, ...]]] = set()
    pending: list[tuple[Clusters, list[Merge], frozenset[tuple[int, ...]]]]
    pending = [(start := singletons(len(distances)), [], frozenset(start))]
    while pending:
        clusters, history, clades = pending.pop()
        yield history
        for merge in closest_pairs(distances, clusters) if len(clusters) > 1 else ():
            after = merged(clusters, merge)
            if (grown := clades.union(after)) not in seen:
                seen.add(grown)
                pending.append((after, [*history, merge], grown))
