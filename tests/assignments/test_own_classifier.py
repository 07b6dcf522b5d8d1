"""A classifier of the student's own design: any sensible one is right, and a guess is not."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit
from scipy.stats import norm, ttest_ind
from support import bench

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.sandbox.protocol import Result, Trial
from biograde.autograder.sources.generated.function_marks import mark_function


def nearest_centroid(x, t, new, metric="euclidean"):
    return cdist(new.T, [x[:, ~t].mean(1), x[:, t].mean(1)], metric).argmin(1)


def best_correlated(x, t, new):
    return nearest_centroid(x, t, new, "correlation")


def on_logarithms(x, t, new):
    return nearest_centroid(np.log2(x), t, np.log2(new))


def nearest_neighbour(x, t, new):
    return t[cdist(new.T, x.T, "cityblock").argmin(1)]


def best_gene(x, t, new):
    g = abs(ttest_ind(x[:, t], x[:, ~t], axis=1).statistic).argmax()
    nearer = abs(new[g] - x[g, t].mean()) < abs(new[g] - x[g, ~t].mean())
    return np.where(nearer, "tumor", "normal")


def naive_bayes(x, t, new):
    low, high = (norm.logpdf(new.T, x[:, c].mean(1), x[:, c].std(1)).sum(1) for c in (~t, t))
    return high > low


def least_squares(x, t, new):
    weights = np.linalg.lstsq(x.T - x.mean(1), t - t.mean())[0]
    return np.sign((new.T - x.mean(1)) @ weights + t.mean() - 0.5)


def logistic(x, t, new):
    z, weights = (x.T - x.mean(1)) / x.std(1), np.zeros(len(x))
    for _ in range(30):
        weights += 0.01 * (t - expit(z @ weights)) @ z
    return expit((new.T - x.mean(1)) / x.std(1) @ weights).round()


SENSIBLE = [nearest_centroid, best_correlated, nearest_neighbour, best_gene, naive_bayes]
SENSIBLE += [least_squares, logistic, on_logarithms]
GUESSES = {
    "all tumours": lambda x, t, new: [True] * new.shape[1],
    "all normal": lambda x, t, new: ["normal"] * new.shape[1],
    "a coin": lambda x, t, new: np.random.default_rng(abs(x[0, 0])).random(new.shape[1]) < 0.5,
    "the labels again": lambda x, t, new: np.resize(t, new.shape[1]),
    "the brighter chips": lambda x, t, new: new.sum(0) > x.sum(0).mean(),
}


def marked(design, seed):
    suite = bench.suite("markers", "classify", seed)
    example = Result(to_plain(suite.example.answer))
    hidden = [Result(to_plain(design(*case.arguments))) for case in suite.hidden]
    return mark_function(suite, [Trial([example], hidden)])


@pytest.mark.parametrize("design", SENSIBLE)
def test_a_sensible_design_gets_full_marks(design):
    assert [marked(design, seed).credit for seed in range(10)] == [1] * 10


@pytest.mark.parametrize("name", GUESSES)
def test_a_guess_gets_nothing(name):
    assert [marked(GUESSES[name], seed).credit for seed in range(10)] == [0] * 10


def test_the_held_out_classes_stay_with_the_grader():
    for case in bench.suite("markers", "classify").hidden:
        given = case.data.expression, case.data.is_tumour, case.data.new_samples
        assert list(map(id, case.arguments)) == list(map(id, given))
