import doctest
import itertools

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from biograde.assignments.trees.data import additive_distances
from biograde.reference import distances as metric
from biograde.reference import phylogeny


def random_matrix(seed, most=30):
    rng = np.random.default_rng(seed)
    count = rng.integers(4, most)
    return squareform(rng.uniform(0.2, 1, count * (count - 1) // 2))


def test_the_docstring_example():
    assert doctest.testmod(phylogeny) == (0, 1)


@pytest.mark.parametrize("method", ["average", "weighted", "single", "complete"])
def test_clustering_agrees_with_scipy(method):
    for seed in range(60):
        matrix = random_matrix(seed)
        theirs = hierarchy.linkage(squareform(matrix), method)
        ours = np.zeros_like(matrix)
        members = {taxon: [taxon] for taxon in range(len(matrix))}
        for merge in phylogeny.cluster(matrix, getattr(phylogeny, method)):
            ours[np.ix_(members[merge.left], members[merge.right])] = merge.distance
            members[merge.left] += members.pop(merge.right)
        assert squareform(ours + ours.T) == pytest.approx(hierarchy.cophenet(theirs))


def test_with_ties_each_merge_is_of_a_closest_pair():
    for seed in range(100):
        matrix = (random_matrix(seed, 9) * 4).round()
        clusters = phylogeny.singletons(len(matrix))
        for merge in phylogeny.cluster(matrix):
            allowed = phylogeny.closest_pairs(matrix, clusters)
            assert merge[:2] == allowed[0][:2]
            assert merge.tied == (len(allowed) > 1)
            clusters = phylogeny.merged(clusters, merge)


def test_equal_distances_allow_every_tree():
    histories = phylogeny.tie_breaks(1 - np.eye(4))
    assert sum(len(history) == 3 for history in histories) == 15


@pytest.mark.parametrize("seed", range(30))
def test_the_tightest_triangle_by_brute_force(seed):
    d = random_matrix(seed, 12 if seed else 90)
    slacks = [d[i, k] + d[k, j] - d[i, j] for i, j, k in itertools.permutations(range(len(d)), 3)]
    start, via, end, slack = metric.tightest_triangle(d)
    assert slack == pytest.approx(min(slacks))
    assert d[start, via] + d[via, end] - d[start, end] == pytest.approx(slack)


def test_the_tightest_triangle_across_blocks():
    d = squareform(pdist(np.random.default_rng(0).random((150, 40))))
    d[140, 70] = d[70, 140] = 9
    assert metric.tightest_triangle(d)[::2] == (70, 140)


def test_the_four_point_test_by_brute_force():
    def violates(d, quartet):
        _, middle, largest = sorted(metric.four_point_sums(d, quartet))
        return largest - middle > 1e-9

    outcomes = set()
    for seed in range(400):
        rng = np.random.default_rng(seed)
        d = additive_distances(rng, int(rng.integers(4, 9))) / 10
        if seed % 2:
            i, j = rng.choice(len(d), 2, replace=False)
            d[i, j] = d[j, i] = d[i, j] + rng.choice([-0.1, 0.1, 3])
        expected = any(violates(d, q) for q in itertools.combinations(range(len(d)), 4))
        found = metric.four_point_violation(d)
        assert (found is not None) == expected
        assert found is None or violates(d, found)
        outcomes.add(expected)
    assert outcomes == {True, False}


def test_only_a_clock_is_ultrametric():
    matrix = random_matrix(1)
    clock = squareform(hierarchy.cophenet(hierarchy.linkage(squareform(matrix))))
    assert metric.is_ultrametric(clock)
    assert not metric.is_ultrametric(matrix)
