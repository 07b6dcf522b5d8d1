"""The violation that everyone gets, UPGMA's work, and what slips and shortcuts earn."""

import itertools
import json

import numpy as np
import pytest
from pytest import approx
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from support import bench, low_effort
from support.classroom import Classroom, right_answers

from biograde.assignments.trees.phylogeny.data import about
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems import records
from biograde.autograder.problems.bank import BUILT_IN
from biograde.autograder.problems.key import Key
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw

SEEDS = range(12)


def credits(key, **answers):
    return [mark.credit for mark in bench.mark_values(key, **answers).values()]


def key_on(taxa, matrix):
    data = about(list(taxa), np.array(matrix, dtype=float))
    return Key(bench.section("phylogeny"), records.pack(records.fields_of(data)))


def means(distances, taxa, clusters):
    rows = [[taxa.index(taxon) for taxon in cluster] for cluster in clusters]
    return [distances[np.ix_(a, b)].mean() for a, b in itertools.combinations(rows, 2)]


def work(distances, taxa):
    """scipy's merges, and the matrices by their definition."""
    nodes = hierarchy.to_tree(hierarchy.average(squareform(distances)), rd=True)[1]
    merges = [{taxa[row] for row in node.pre_order()} for node in nodes[len(taxa) :]]
    return merges, matrices_of(distances, taxa, merges)


def matrices_of(distances, taxa, merges):
    clusters, matrices = [{taxon} for taxon in taxa], []
    for made in merges[:-1]:
        clusters = [cluster for cluster in clusters if not cluster <= made] + [made]
        matrices.append(means(distances, taxa, clusters))
    return matrices


def test_everyone_has_a_metric_and_any_of_its_violations_is_right():
    for seed in SEEDS:
        key = bench.variant("phylogeny", seed).key
        d, taxa, violations = key.data.metric_distances, key.data.metric_taxa, 0
        triples = itertools.permutations(range(7), 3)
        slack = min(d[i, k] + d[k, j] - d[i, j] for i, j, k in triples)
        assert key["metric_slack"].answer == slack > 0 and not {*taxa} & {*key.data.taxa}
        for i, j, k, m in itertools.combinations(range(7), 4):
            sums = sorted([d[i, j] + d[k, m], d[i, k] + d[j, m], d[i, m] + d[j, k]])
            violations += (violates := sums[1] != sums[2])
            named = [taxa[row] for row in (m, i, k, j)]
            quartet, share = credits(key, violating_quartet=named, violating_sums=sums)
            # A sum of another quartet may happen to equal one of the key's.
            assert (quartet, share) == (1, 1) if violates else quartet == 0 and share < 1
            if violates:
                slipped = [sums[0] + 0.5, *sums[1:]]
                assert credits(key, violating_quartet=named, violating_sums=slipped) == [1, 2 / 3]
        assert 1 <= violations <= 4


def test_the_work_on_the_sources_matrix():
    key = bench.original("phylogeny")
    assert credits(key, violating_quartet="ABCD", violating_sums=[2, 1.5, 1.8]) == [1, 1]
    assert key["metric_slack"].answer == approx(0.2)
    assert credits(key, upgma_merges=["CD", "BCD"], upgma_matrices=[[1, 1.05, 0.85], [1.033]]) == [
        1,
        1,
    ]
    (mark,) = bench.mark_values(key, upgma_matrices=[[1, 1.05, 0.85], [1.025]]).values()
    assert (mark.credit, mark.misconceptions) == (0.5, ("wpgma",))


def test_a_shared_matrix_gains_no_variables():
    """So the digest by which a release knows its instructor's file stays as it was."""
    assert list(bench.original("phylogeny").packed) == [
        "pair_symbols",
        "taxa",
        "distances",
        "quartet",
    ]


def test_upgmas_work_agrees_with_scipy_and_follows_from_a_slip():
    for seed in SEEDS:
        key = bench.variant("phylogeny", seed).key
        d, taxa = key.data.distances.copy(), key.data.taxa
        merges, matrices = work(d, taxa)
        assert credits(key, upgma_merges=merges, upgma_matrices=matrices) == [1, 1]

        row = dict(key["merged_distances"].answer)
        row[slipped := next(iter(row))] += 10
        pair, other = [taxa.index(taxon) for taxon in merges[0]], taxa.index(slipped)
        d[pair, other] = d[other, pair] = row[slipped]
        merges, matrices = work(d, taxa)
        earned = credits(key, merged_distances=row, upgma_merges=merges, upgma_matrices=matrices)
        assert earned == [approx(2 / 3), 1, 1], seed


@pytest.mark.parametrize("taxa", [4, 9, 20])
def test_the_simulated_student_is_right_at_other_sizes(taxa):
    section = Section.whole(bench.section("phylogeny").problem, sizes={"taxa": taxa})
    drawn = draw(section, np.random.default_rng(0))
    marks = bench.mark_cells("phylogeny", drawn, right_answers(["phylogeny"]))
    assert {mark.verdict for mark in marks.values()} == {Verdict.CORRECT}


def test_invented_merges_are_not_followed():
    key = bench.original("phylogeny")
    merges = [set("AB"), set("ABC"), set("ABCD")]
    matrices = matrices_of(key.data.distances, key.data.taxa, merges)
    assert credits(key, upgma_merges=merges, upgma_matrices=matrices) == [0, 0]


def test_either_way_through_a_tie_is_right():
    key = key_on("ABCD", [[0, 2, 6, 9], [2, 0, 2, 8], [6, 2, 0, 13], [9, 8, 13, 0]])
    for first in ("AB", "BC"):
        merges = [set(first), set("ABC"), set("ABCD")]
        matrices = matrices_of(key.data.distances, key.data.taxa, merges)
        marks = bench.mark_values(key, upgma_merges=merges, upgma_matrices=matrices)
        assert {mark.verdict for mark in marks.values()} == {Verdict.CORRECT}


def test_the_worked_step_of_em():
    intro = bench.section("abo").problem.intro
    assert "(0.09 + 0.36) = 5$" in intro
    assert all(f"${value}$" in intro for value in ("p = 0.35", "q = 0.19", "r = 0.46"))
    assert list(bench.original("abo")["abo_third_step"].answer.values()) == approx(
        [0.343433, 0.051375, 0.605192], abs=1e-6
    )


WITHOUT_THE_TWO = {
    "genotype_counts": """
def chances(f):
    return {a + b: f[a] * f[b] for a, b in ["AA", "AO", "BB", "BO", "AB", "OO"]}
def blood(genotype):
    return genotype if genotype == "AB" else genotype[0]
def of_type(t, f):
    return sum(chance for g, chance in chances(f).items() if blood(g) == t)
def e_step(n, f):
    return {g: n[blood(g)] * c / of_type(blood(g), f) for g, c in chances(f).items()}
genotype_counts = e_step(blood_counts, initial_frequencies)""",
    "abo_first_step": """
def m_step(e):
    return {a: sum(g.count(a) * e[g] for g in e) / 2 / sum(e.values()) for a in "ABO"}
abo_first_step = m_step(genotype_counts)""",
    "abo_third_step": """
def run(n, f, steps):
    for _ in range(steps):
        f = m_step(e_step(n, f))
    return f
abo_third_step = run(blood_counts, initial_frequencies, 3)""",
    "abo_frequencies": "abo_frequencies = run(blood_counts, initial_frequencies, 50)",
    "abo_likelihood": """
from math import factorial, log, prod
def likelihood(f):
    ways = factorial(sum(blood_counts.values())) / prod(map(factorial, blood_counts.values()))
    return ways * prod(of_type(t, f) ** n for t, n in blood_counts.items())
abo_likelihood = likelihood(abo_frequencies)""",
    "abo_log_gain": "abo_log_gain = log(abo_likelihood / likelihood(abo_first_step))",
    "abo_em": "def abo_em(n):\n    return run(n, dict.fromkeys('ABO', 1 / 3), 50)",
}


def test_a_missing_two_in_a_shared_helper_costs_at_most_half_of_each_later_part(tmp_path):
    room = Classroom(tmp_path / "course", students=0)
    room.toml.write_text((BUILT_IN / "ps3.toml").read_text())
    room.release(["slip", "right"])
    for id, cells in {"slip": WITHOUT_THE_TWO, "right": {}}.items():
        room.hand_in(id, with_answers(room.handout(id), right_answers() | cells))
    room.grade()
    assert room.verdicts("right") == {} and room.misconceptions("slip") == {"no_factor_two"}
    tests = {
        test["name"]: test for test in json.loads(room.result("slip", "results.json"))["tests"]
    }
    first, *later = (tests[part]["score"] / tests[part]["max_score"] for part in WITHOUT_THE_TWO)
    assert first == 0 and later[0] == 1 and min(later) >= 0.5


@pytest.mark.parametrize(
    ("name", "most"), [("ps3", 0.05), ("coin_em", 0.05), ("hmm", 0.05), ("additive_tree", 0.1)]
)
@pytest.mark.slow
def test_low_effort_earns_little(name, most):
    assert low_effort.marked_share(name) < most


@pytest.mark.parametrize(
    ("problem", "strategy", "part"),
    [
        ("abo", "adjusted_square_roots", "abo_em"),
        ("coin_em", "one_cut", "coin_em"),
    ],
)
def test_hidden_inputs_tell_the_method_from_a_formula(problem, strategy, part):
    blank = {id: f"{id} = None" for id in bench.section(problem).parts}
    cells = blank | low_effort.strategies(problem)[strategy]
    for seed in range(6):
        mark = bench.mark_cells(problem, bench.variant(problem, 0), cells, seed)[part]
        assert mark.credit == 0 and mark.answer and not mark.error, (seed, mark)


def test_the_greatest_score_is_a_slip_and_the_closest_pair_a_shortcut():
    for seed in SEEDS:
        key = bench.variant("additive_tree", seed).key
        pairs = bench.mistakes(key, "nj_pair")
        for part, (mistake, most) in itertools.product(
            ["nj_branches", "nj_distances"], [("greatest_score", 0.5), ("closest_pair", 0)]
        ):
            carried = key[part].given([pairs[mistake]]).answer
            earned = credits(key, nj_pair=pairs[mistake], **{part: carried})[1]
            assert earned == most or pairs["closest_pair"] == pairs["greatest_score"], (seed, part)


def test_a_typical_information_content_is_seldom_followed():
    keys = [bench.variant("motif_matrix", seed).key for seed in range(40)]
    ratios = (key["log_likelihood_ratio"].given([8.6]).answer for key in keys)
    earned = [
        credits(key, information_bits=8.6, log_likelihood_ratio=ratio)[1]
        for key, ratio in zip(keys, ratios, strict=True)
    ]
    assert np.mean(earned) <= 0.2
