"""Multiple testing, differential expression and k-means, against scipy and brute force."""

import itertools
import statistics
from fractions import Fraction

import numpy as np
import pytest
from scipy import special, stats
from scipy.cluster.vq import kmeans2, vq

from biograde.reference import differential_expression, kmeans, multiple_testing


def test_adjusted_p_values_and_discoveries_agree_with_scipy():
    rng = np.random.default_rng(0)
    for _ in range(100):
        p = (rng.random(rng.integers(1, 40)) ** 3).round(rng.integers(2, 8))
        expected = np.atleast_1d(stats.false_discovery_control(p))
        assert multiple_testing.adjusted(p) == pytest.approx(expected, rel=1e-12)
        assert (multiple_testing.benjamini_hochberg(p, 0.0517) == (expected <= 0.0517)).all()


def test_a_p_value_on_its_line_is_a_discovery_as_in_exact_arithmetic():
    for m, alpha in itertools.product((5, 10, 20, 25, 50), ("0.05", "0.01", "0.3")):
        for rank in range(1, m + 1):
            p = np.array([float(Fraction(alpha) * rank / m)] * rank + [1] * (m - rank))
            assert multiple_testing.benjamini_hochberg(p, float(alpha)).sum() == rank
            assert multiple_testing.bonferroni(p, float(alpha)).sum() == (rank == 1)


def test_the_example_of_benjamini_and_hochberg():
    p = np.array([1, 4, 19, 95, 201, 278, 298, 344, 459, 3240, 4262, 5719, 6528, 7590, 10000]) / 1e4
    assert multiple_testing.bonferroni(p, 0.05).sum() == 3
    assert multiple_testing.benjamini_hochberg(p, 0.05).sum() == 4


def test_size_factors_agree_with_the_definition_and_find_the_depths():
    rng = np.random.default_rng(1)
    depths = np.array([0.5, 1, 1, 2])
    counts = rng.poisson(np.outer(rng.lognormal(5, 2, 400), depths))
    counts[:20, 2] *= 50
    rows = [[x / statistics.geometric_mean(r) for x in r] for r in counts.tolist() if all(r)]
    factors = differential_expression.size_factors(counts)
    assert factors == pytest.approx([statistics.median(c) for c in zip(*rows, strict=True)])
    assert factors == pytest.approx(depths, rel=0.03)


@pytest.mark.parametrize("sizes", [(2, 2), (3, 7), (6, 6)])
def test_welch_agrees_with_scipy(sizes):
    rng = np.random.default_rng(2)
    control, treated = rng.normal(0, 1, (200, sizes[0])), rng.normal(1, 3, (200, sizes[1]))
    ours = differential_expression.welch(control, treated)
    theirs = stats.ttest_ind(treated, control, axis=1, equal_var=False)
    assert ours.t == pytest.approx(theirs.statistic)
    assert ours.p == pytest.approx(theirs.pvalue, rel=1e-9)


def test_a_gene_that_varies_in_neither_group_has_p_1():
    control, treated = np.array([[0.0] * 3, [0.1] * 3]), np.array([[0.0] * 3, [0.7] * 3])
    assert differential_expression.welch(control, treated).p.tolist() == [1, 1]


@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_lloyd_agrees_with_scipy_step_by_step_even_with_an_empty_cluster():
    rng = np.random.default_rng(3)
    for steps in [1, 2, 3, 100] * 8:
        points = rng.normal(size=(50, rng.integers(2, 6)))
        start = np.vstack([points[: rng.integers(1, 5)], points[-1] + 100])
        centres = kmeans.lloyd(points, start, steps)
        assert centres == pytest.approx(kmeans2(points, start, steps, minit="matrix")[0])
        members, distances = vq(points, centres)
        assert (kmeans.nearest(points, centres) == members).all()
        assert kmeans.distortion(points, centres) == pytest.approx(np.mean(distances**2))


def test_a_spread_out_start_finds_the_best_of_all_clusterings_of_clear_groups():
    points = np.random.default_rng(4).normal(0, 0.3, (6, 2)) + [[0, 0], [5, 0], [0, 9]] * 2
    every = (np.array(each) for each in itertools.product(range(3), repeat=6))
    least = min(kmeans.distortion(points, kmeans.means(points, e, points[:3])) for e in every)
    found = kmeans.lloyd(points, kmeans.farthest_first(points, 3, 0))
    assert kmeans.distortion(points, found) == pytest.approx(least)


def test_a_tie_on_paper_goes_to_the_first_centre():
    assert kmeans.nearest(np.array([[0.2]]), np.array([[0.1], [0.3]])).tolist() == [0]


def test_responsibilities_are_a_softmax_even_far_from_every_centre():
    squares = np.array([[1, 4, 2.5], [1e6, 1e6 + 1, 2e6]])
    expected = special.softmax(-0.7 * squares, axis=1)
    assert kmeans.responsibilities(squares, 0.7) == pytest.approx(expected)
