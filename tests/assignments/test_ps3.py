"""The source's own data, against figures that were computed apart from this project."""

import math

import numpy as np
import pytest
from pytest import approx
from support import bench

from biograde.assignments.expression.data import Chip
from biograde.assignments.populations.abo.problem import abo_likelihood
from biograde.assignments.trees.phylogeny.data import about
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.problems import records
from biograde.autograder.problems.key import Key


def mark(problem, **answers):
    return list(bench.mark_values(bench.original(problem), **answers).values())[-1]


def key_for(name, data):
    return Key(bench.section(name), records.pack(records.fields_of(data)))


def test_phylogeny():
    key = bench.original("phylogeny")
    assert key["triangle_slack"].answer == approx(0.2)
    assert (key["is_metric"].answer, key["is_additive"].answer) == (True, False)
    assert key["four_point_sums"].answer == approx([1.5, 1.8, 2.0])
    assert key["merged_distances"].answer == approx({"A": 1.05, "B": 0.85})
    assert key["upgma_heights"].answer == approx([0.25, 0.425, 0.516667], abs=1e-6)
    tree = "(A:0.516667,(B:0.425,(C:0.25,D:0.25):0.175):0.0916667);"
    assert mark("phylogeny", upgma_tree=tree).verdict == Verdict.CORRECT
    edges = ["(x+y-z)/2", "(x+z-y)/2", "(y+z-x)/2"]
    assert mark("phylogeny", three_taxon_edges=edges).verdict == Verdict.CORRECT


def test_markers():
    key = bench.original("markers")
    scores = key["marker_scores"].answer
    expected = {"Z30644": -2.08248, "X56494": 1.80621, "X59798": 1.61822, "L22342": 0.00651343}
    assert {gene: scores[gene] for gene in expected} == approx(expected, rel=1e-5)
    assert key["top_markers"].answer == {"Z30644", "X56494", "X59798"}
    wrong = {
        name: values["Z30644"] for name, values in bench.mistakes(key, "marker_scores").items()
    }
    assert wrong == approx(
        {
            "population_deviation": -2.28124,
            "variances": -0.0077244,
            "root_of_summed_variances": -2.70344,
            "sign_reversed": 2.08248,
        },
        rel=1e-5,
    )


def test_votes_on_the_training_samples():
    chip = bench.original("markers").data
    trained = Chip(chip.genes, chip.expression, chip.is_tumour, chip.expression)
    panel = {"Z30644", "X56494", "X59798"}
    totals = trained.votes(chip.scores, panel).sum(axis=0)
    assert totals[[0, 7]] == approx([-3010.14, 2720.53], abs=0.01)
    assert (totals > 0).tolist() == chip.is_tumour.tolist()
    assert trained.votes(abs(chip.scores), panel).sum(axis=0)[0] == approx(-3328.42, abs=0.01)


def test_abo():
    key = bench.original("abo")
    assert list(key["abo_first_step"].answer.values()) == approx([67 / 180, 17 / 300, 257 / 450])
    limit = [0.341964343632261, 0.051353490060247, 0.606682166307492]
    assert list(key["abo_frequencies"].answer.values()) == approx(limit, abs=1e-12)
    assert key["abo_likelihood"].answer == approx(0.0162015983)
    assert math.exp(key["abo_log_gain"].answer) == approx(1.13393, rel=1e-5)
    assert bench.mistakes(key, "abo_likelihood")["observed_proportions"] == approx(
        0.0162374, rel=1e-5
    )


@pytest.mark.parametrize(
    ("problem", "part", "answer", "name"),
    [
        ("phylogeny", "three_taxon_edges", ["x+y-z", "x+z-y", "y+z-x"], "not_halved"),
        ("phylogeny", "three_taxon_edges", ["(x+y-z)^2", "(x+z-y)^2", "(y+z-x)^2"], "squared"),
        ("phylogeny", "three_taxon_edges", ["x/2", "y/2", "z/2"], "half_of_each_distance"),
        ("phylogeny", "is_additive", "yes", "metric_implies_additive"),
        ("phylogeny", "upgma_heights", [0.25, 0.425, 0.5125], "wpgma"),
        ("phylogeny", "upgma_heights", [0.5, 0.85, 1.03333], "height_not_halved"),
        ("phylogeny", "upgma_heights", [0.25, 0.35, 0.5], "single_linkage"),
        ("phylogeny", "upgma_heights", [0.25, 0.5, 0.55], "complete_linkage"),
        ("phylogeny", "upgma_tree", "(A:.517,(B:.425,(C:.25,D:.25):.425):.517)", "height_as_edge"),
        ("phylogeny", "upgma_tree", "((A:.6,B:.4):.1,(C:.15,D:.35):.1)", "neighbour_joining"),
        ("markers", "top_markers", ["X56494", "X59798", "U12465"], "no_absolute_value"),
        ("markers", "top_markers", ["X56494", "X59798", "U12465"], "mean_difference"),
        ("markers", "top_markers", ["X56494", "X59798", "L07648"], "fold_change"),
        ("markers", "top_markers", ["X01677", "U12465", "S45630"], "overall_variance"),
        ("markers", "top_markers", ["X01677", "U12465", "X56494"], "highest_in_tumour"),
        ("abo", "abo_first_step", [0.416667, 0.061111, 0.522222], "no_factor_two"),
        ("abo", "abo_first_step", [0.416667, 0.066667, 0.516667], "even_split"),
        ("abo", "abo_first_step", [0.283333, 0.05, 0.666667], "hard_assignment"),
        ("abo", "abo_first_step", [0.52, 0.032, 0.448], "not_normalised"),
        ("abo", "abo_frequencies", [0.372, 0.057, 0.571], "stopped_after_one_step"),
        ("abo", "abo_frequencies", [0.349, 0.052, 0.6], "stopped_after_two_steps"),
        ("abo", "abo_frequencies", [0.394376, 0.052912, 0.552712], "no_factor_two"),
        ("abo", "abo_frequencies", [0.333524, 0.035424, 0.631052], "ab_dropped"),
        ("abo", "abo_frequencies", [0.379446, 0.066961, 0.553593], "homozygotes_once"),
        ("abo", "abo_frequencies", [0.341719, 0.051317, 0.605530], "square_root_estimate"),
        ("abo", "abo_likelihood", 1.02024e-13, "no_coefficient"),
        ("abo", "abo_likelihood", 0.00810080, "no_two_in_ab"),
        ("abo", "abo_likelihood", 8.04554e-7, "no_factor_two"),
    ],
)
def test_known_wrong_values_are_named(problem, part, answer, name):
    found = mark(problem, **{part: answer})
    assert name in found.misconceptions
    assert found.credit < 1


@pytest.mark.parametrize(
    ("part", "answer", "right"),
    [
        ("abo_frequencies", [0.342, 0.051, 0.607], True),
        ("abo_frequencies", [0.342, 0.0514, 0.607], True),
        ("abo_frequencies", [0.342273, 0.051357, 0.606369], True),
        ("abo_frequencies", [0.342, 0.051, 0.606], False),
        ("abo_frequencies", [0.343433, 0.051375, 0.605192], False),
        ("abo_first_step", [0.372, 0.057, 0.571], True),
        ("abo_first_step", [0.372, 0.056, 0.572], True),
    ],
)
def test_tolerances(part, answer, right):
    assert (mark("abo", **{part: answer}).credit == 1) == right


def test_the_likelihood_of_rounded_frequencies_is_right_renormalised_or_not():
    off = 0
    for seed in range(40):
        key = bench.variant("abo", seed).key
        rounded = {allele: round(f, 3) for allele, f in key["abo_frequencies"].answer.items()}
        off += abs(sum(rounded.values()) - 1) > 1e-9
        for total in (1, sum(rounded.values())):
            value = abo_likelihood.solve(key.data, {a: f / total for a, f in rounded.items()})
            marks = bench.mark_values(key, abo_frequencies=rounded, abo_likelihood=f"{value:.3g}")
            assert marks["abo_likelihood"].verdict == Verdict.CORRECT
    assert off


def test_every_tie_break_is_right_on_an_instructors_matrix():
    matrix = np.array([[0, 2, 6], [2, 0, 2], [6, 2, 0.0]])
    key = key_for("phylogeny", about(list("ABC"), matrix))
    trees = {"((A:1,B:1):1,C:2);": 1, "((C:1,B:1):1,A:2);": 1, "((A:1,C:1):1,B:2);": 0}
    for tree, right in trees.items():
        assert (bench.mark_values(key, upgma_tree=tree)["upgma_tree"].credit == 1) == right
    assert bench.mark_values(key, merged_distances={"A": 4})["merged_distances"].credit == 1


def test_either_of_two_tied_markers_is_right():
    expression = np.array([[0, 1, 9, 10], [0, 1, 7, 8], [0, 1, 4, 5], [5, 4, 1, 0], [0, 1, 1, 2]])
    key = key_for("markers", Chip(list("abcde"), expression, np.arange(4) > 1, expression))
    marks = [bench.mark_values(key, top_markers=["a", "b", g])["top_markers"] for g in "cde"]
    assert [each.credit == 1 for each in marks] == [True, True, False]
