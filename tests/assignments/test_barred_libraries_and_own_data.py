"""Libraries earn nothing, honest work loses nothing, and what was set up for 0.1.0 still works."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from support import bench, low_effort
from support.classroom import Classroom, right_answers

from biograde.assignments.trees.data import additive_distances, with_noise
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.fitting import fitted
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.simulation import script_for
from biograde.autograder.sources.generated.source import describe
from biograde.autograder.tables import write_csv

VIOLATION = ["violating_quartet", "violating_sums", "violation_argument"]
LIBRARIES = {
    "phylogeny": "library_scipy",
    "additive_tree": "library_biopython",
    "abo": "library_optimiser",
    "coin_em": "library_optimiser",
    "motif_matrix": "library_biopython",
}


@pytest.mark.parametrize(
    ("problem", "part"), [("phylogeny", "upgma"), ("additive_tree", "join_neighbours")]
)
def test_the_order_in_which_a_function_scans_for_a_pair_does_not_matter(problem, part):
    cells = script_for(bench.section(problem).problem).answers([])
    cells[part] += (
        f"\nforwards = {part}\n{part} = lambda taxa, d: forwards(taxa[::-1], d[::-1, ::-1])"
    )
    for seed in range(4):
        assert bench.mark_cells(problem, bench.variant(problem, 0), cells, seed)[part].credit == 1
    example = bench.suite(problem, part).example
    taxa, distances = example.arguments
    assert example.credit(example.part.solve(taxa[::-1], distances[::-1, ::-1])) == 1


def test_every_misconception_that_0_1_0_stored_has_a_hint():
    stored = tomllib.loads(Path(__file__).with_name("misconceptions_0_1_0.toml").read_text())
    for problem, parts in stored.items():
        questions = describe(bench.section(problem))
        for part, names in parts.items():
            assert set(names) <= questions[part].hints.keys(), part


def test_a_count_matrix_earns_by_whole_columns():
    key = bench.original("motif_matrix")
    one_site = [[4 * (letter == base) for letter in key.data.sites[0]] for base in "ACGT"]
    miscounted = key.data.counts.copy()
    miscounted[:2, 1] += -1, 1
    for given, columns in ((one_site, 1), (miscounted, 5)):
        (mark,) = bench.mark_values(key, count_matrix=given).values()
        assert mark.credit == pytest.approx(columns / 6)


@pytest.mark.parametrize(
    ("tree", "earns"),
    [("(A:1,B:8,C:2,D:7,E:4);", False), ("((A:1,B:8):2,C:2,D:7,E:4);", True)],
)
def test_limbs_earn_nothing_in_a_tree_without_a_right_clade(tree, earns):
    (mark,) = bench.mark_values(bench.original("additive_tree"), unrooted_tree=tree).values()
    assert bool(mark.credit) == earns


def write_matrix(path, count, *, additive):
    rng = np.random.default_rng(1)
    d = additive_distances(rng, count)
    if not additive:
        d = with_noise(rng, d) + np.abs(np.subtract.outer(*[rng.random(count)] * 2))
    names = [f"t{n}" for n in range(count)]
    rows = ([name, *map(str, row)] for name, row in zip(names, d.tolist(), strict=True))
    write_csv(path, [["", *names], *rows])
    return path


@pytest.mark.parametrize(
    ("problem", "count", "additive", "left_out"),
    [
        ("phylogeny", 6, True, VIOLATION),
        ("phylogeny", 6, False, []),
        ("phylogeny", 151, False, ["upgma_merges", "upgma_matrices"]),
        ("additive_tree", 6, False, ["limb_lengths"]),
    ],
)
def test_parts_that_a_whole_file_cannot_support(tmp_path, problem, count, additive, left_out):
    file = write_matrix(tmp_path / "d.csv", count, additive=additive)
    fit = fitted(Section.whole(bench.section(problem).problem, file=file))
    assert list(fit.left_out) == left_out
    assert {part.id for part in fit.section.asked} == fit.section.parts.keys() - set(left_out)


def scores(room, id):
    tests = json.loads(room.result(id, "results.json"))["tests"]
    return {test["name"]: (test["score"], test["max_score"]) for test in tests if "score" in test}


@pytest.mark.real_tools
def test_release_leaves_them_out_for_good_unless_they_are_named(tmp_path):
    room = Classroom(tmp_path / "course", students=0)
    write_matrix(room.toml.with_name("d.csv"), 6, additive=True)
    toml = 'title = "Trees"\n[[problems]]\nname = "phylogeny"\ndata = "d.csv"\n'
    room.toml.write_text(toml + "points.violating_quartet = 2\n")
    assert "violating_quartet of phylogeny needs" in room.release(["a"], fails=True)
    room.toml.write_text(toml)
    assert f"leaves out {', '.join(VIOLATION)}" in room.release(["a"])
    assert "Warning" not in room.release(["a", "late"])
    assert "violating_" not in json.dumps([room.handout("a"), room.handout("late")])


@pytest.mark.real_tools
def test_a_library_earns_nothing_where_it_is_barred_and_a_check_against_it_costs_nothing(tmp_path):
    room = Classroom(tmp_path / "course", students=0)
    listed = "".join(f'[[problems]]\nname = "{name}"\n' for name in LIBRARIES)
    room.toml.write_text(f'title = "Libraries"\n{listed}')
    room.release(["library", "checks"])
    tried = [low_effort.strategies(problem)[name] for problem, name in LIBRARIES.items()]
    shortcuts = {part: code for cells in tried for part, code in cells.items()}
    checked = right_answers(LIBRARIES)
    checked["abo_frequencies"] += (
        "\nfrom scipy import optimize, stats"
        "\nprint(optimize.minimize(lambda p: -stats.binom.logpmf(3, 9, p[0] / 9), [4]).x)"
    )
    checked["count_matrix"] += "\nfrom Bio import motifs as bio\nprint(bio.create(sites).counts)"
    for id, cells in {"library": shortcuts, "checks": checked}.items():
        room.hand_in(id, with_answers(room.handout(id), cells))
    room.grade()
    assert room.verdicts("checks").keys() <= {"motif_model_limits"}  # Written, and left blank.
    earned = scores(room, "library")
    for problem in LIBRARIES:
        for part in bench.section(problem).asked:
            if part.restrictions.without and part.id in shortcuts:
                assert earned[part.id][0] == 0, part.id
    assert "may not use" in room.result("library", "feedback.html")
