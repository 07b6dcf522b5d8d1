import io
import itertools

import numpy as np
import pytest
from Bio import Phylo
from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor

from biograde.assignments.trees.data import additive_distances
from biograde.reference import neighbour_joining as nj


def paths(tree, taxa):
    tree = Phylo.read(io.StringIO(tree), "newick") if isinstance(tree, str) else tree
    return np.array([[tree.distance(a, b) for b in taxa] for a in taxa])


@pytest.mark.parametrize("count", range(3, 9))
def test_additive_matrix_gives_back_its_tree_and_limbs(count):
    taxa, d = (
        list("ABCDEFGH"[:count]),
        additive_distances(np.random.default_rng(count), count),
    )
    assert paths(nj.neighbour_joining(taxa, d).newick, taxa) == pytest.approx(d)
    limbs = [
        min(
            (d[i, j] + d[j, k] - d[i, k]) / 2
            for i, k in itertools.combinations(set(range(count)) - {j}, 2)
        )
        for j in range(count)
    ]
    assert nj.limb_lengths(d) == limbs


@pytest.mark.parametrize("count", range(4, 9))
def test_noisy_matrix_agrees_with_biopython(count):
    rng, taxa = np.random.default_rng(count), list("ABCDEFGH"[:count])
    noise = np.triu(rng.uniform(0, 9, (count, count)), 1)
    d = additive_distances(rng, count) + noise + noise.T
    lower = [d[i, : i + 1].tolist() for i in range(count)]
    theirs = DistanceTreeConstructor().nj(DistanceMatrix(taxa, lower))
    assert paths(nj.neighbour_joining(taxa, d).newick, taxa) == pytest.approx(paths(theirs, taxa))


def test_problem_set_matrix():
    lower = np.array([[0, 0, 0, 0], [1, 0, 0, 0], [1, 0.7, 0, 0], [1.1, 1, 0.5, 0]])
    joined = nj.neighbour_joining("ABCD", lower + lower.T)
    assert joined.newick == "((A:0.6,B:0.4):0.2,C:0.15,D:0.35);"
    assert joined.joins == [pytest.approx((0, 1, 0.6, 0.4))]


def test_tie_breaks_reach_every_tree_of_a_star():
    stages = nj.tie_breaks("ABCDE", 2 - 2 * np.eye(5))
    assert sum(len(stage.nodes) == 3 for stage in stages) == 10 * 3
