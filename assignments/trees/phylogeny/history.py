"""UPGMA's merges as students write them, and the method carried on from their own answers."""

from collections.abc import Mapping, Sequence

from biograde import require
from biograde.assignments.trees.phylogeny.data import Data
from biograde.reference import phylogeny as clustering
from biograde.reference.distances import Distances
from biograde.reference.phylogeny import Merge

MAX_MATRICES = 6
MAX_TAXA = 150
"""The matrices of many more would be too large for one answer."""
Groups = Sequence[Sequence[str]]
"""The taxa of the cluster that each merge makes."""


def matrix_count(data: Data) -> int:
    return min(len(data.taxa) - 2, MAX_MATRICES)


def require_showable(data: Data) -> None:
    require(3 <= len(data.taxa) <= MAX_TAXA, f"3 to {MAX_TAXA} taxa")


def as_groups(data: Data, merges: Sequence[Merge]) -> list[list[str]]:
    members = [[taxon] for taxon in data.taxa]
    groups = []
    for merge in merges:
        members[merge.left] = members[merge.left] + members[merge.right]
        groups.append(members[merge.left])
    return groups


def as_merges(data: Data, groups: Groups) -> list[Merge]:
    """Without their distances."""
    first_of = {taxon: row for row, taxon in enumerate(data.taxa)}
    merges = []
    for group in groups:
        left, right = sorted({first_of[taxon] for taxon in group})
        first_of |= dict.fromkeys(group, left)
        merges.append(Merge(left, right, 0.0))
    return merges


def merged_pair(data: Data, row: Mapping[str, float]) -> list[int]:
    """The two taxa that a row of distances from the first cluster leaves out."""
    pair = [place for place, taxon in enumerate(data.taxa) if taxon not in row]
    require(len(pair) == 2, "a first merge of two taxa")
    return pair


def carried_on(data: Data, row: Mapping[str, float]) -> Distances:
    """A matrix whose first merge gives just this row."""
    table, pair = data.distances.astype(float), merged_pair(data, row)
    for other, taxon in enumerate(data.taxa):
        if other not in pair:
            table[pair, other] = table[other, pair] = row[taxon]
    return table


def closer_pairs(data: Data, groups: Groups) -> list[int]:
    """For each merge, how many pairs of clusters were closer than the one that it joined."""
    merges, noise = as_merges(data, groups), 1e-9 * data.distances.max()
    start = clustering.singletons(len(data.taxa)), data.distances
    stages = [start, *clustering.reductions(data.distances, merges[:-1])]
    counts = []
    for merge, (clusters, table) in zip(merges, stages, strict=True):
        firsts = [members[0] for members in clusters]
        closer = table < table[firsts.index(merge.left), firsts.index(merge.right)] - noise
        counts.append(int(closer.sum() - closer.trace()) // 2)
    return counts
