import statistics

import numpy as np
import pytest
from scipy import optimize, stats

from biograde.assignments.populations.data import draw_counts
from biograde.reference import abo, markers


@pytest.mark.parametrize("seed", range(10))
def test_scores_agree_with_the_statistics_module(seed):
    rng = np.random.default_rng(seed)
    expression, is_tumour = rng.normal(1e6, 5, (6, 11)), rng.permutation(11) < 4
    expected = [
        (statistics.mean(t) - statistics.mean(n)) / (statistics.stdev(t) + statistics.stdev(n))
        for t, n in zip(expression[:, is_tumour], expression[:, ~is_tumour], strict=True)
    ]
    scores = markers.signal_to_noise(markers.summarise(expression, is_tumour))
    assert scores == pytest.approx(expected)


def test_genes_without_spread_have_finite_scores():
    expression = np.array([[0.1] * 6, [0, 0, 0, 5, 5, 5], [1, 2, 3, 2, 3, 4]])
    scores = markers.signal_to_noise(markers.summarise(expression, np.arange(6) > 2))
    assert scores.tolist() == [0, 2.5, 0.5]


def scipy_log_likelihood(counts, p, q):
    r = 1 - p - q
    shares = [p * p + 2 * p * r, q * q + 2 * q * r, 2 * p * q, r * r]
    return stats.multinomial.logpmf(list(counts.values()), sum(counts.values()), shares)


@pytest.mark.parametrize("seed", range(10))
def test_em_finds_the_maximum_that_scipy_finds(seed):
    counts = dict(
        zip(("A", "B", "AB", "O"), np.random.default_rng(seed).integers(5, 90, 4), strict=True)
    )
    best = optimize.minimize(
        lambda x: -scipy_log_likelihood(counts, *x) if min(*x, 1 - sum(x)) > 0 else np.inf,
        [0.3, 0.3],
        method="Nelder-Mead",
        options={"xatol": 1e-9, "fatol": 1e-12},
    )
    path = abo.iterates(counts)
    assert [path[-1]["A"], path[-1]["B"]] == pytest.approx(best.x, abs=1e-6)
    likelihoods = [abo.log_likelihood(counts, frequencies) for frequencies in path]
    assert likelihoods[-1] == pytest.approx(-best.fun)
    assert min(np.diff(likelihoods)) > -1e-9


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((0, 0, 0, 9), (0, 0, 1)),
        ((0, 0, 7, 0), (0.5, 0.5, 0)),
        ((5, 0, 0, 0), (1, 0, 0)),
        ((3, 0, 0, 1), (0.5, 0, 0.5)),
    ],
)
def test_zero_counts(counts, expected):
    limit = abo.iterates(dict(zip(("A", "B", "AB", "O"), counts, strict=True)))[-1]
    assert list(limit.values()) == pytest.approx(expected, abs=1e-4)


def test_fifty_steps_are_enough_from_any_start_as_the_prompt_says():
    rng = np.random.default_rng(0)
    for _ in range(100):
        counts = draw_counts(rng, 500)
        frequencies = dict(zip("ABO", rng.dirichlet([0.2] * 3) + 1e-9, strict=True))
        for _ in range(50):
            frequencies = abo.step(counts, frequencies)
        assert frequencies == pytest.approx(abo.iterates(counts)[-1], abs=1e-6)
