"""Any right answer is right, marks need the method, and an instructor's files are read."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from support import bench, low_effort

from biograde import InputError
from biograde.assignments.motifs.gibbs import data as gibbs
from biograde.assignments.trees.parsimony import reading
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.problems.authoring import Rejected
from biograde.autograder.problems.key import Key
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw
from biograde.autograder.rendering import figure

FASTA = ">a one\nAACG\n>b\nAACT\n>c c\nGGCT\n>n1\nGGAT\n>e\nG-RT\n"


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "data.fasta").write_text(text)
        return tmp_path / "data.fasta"

    return write


@pytest.mark.parametrize("name", ["parsimony", "gibbs"])
@pytest.mark.slow
def test_low_effort_earns_little(name):
    assert low_effort.share(name, low_effort.marked(name, 20, libraries=False)) < 0.05


def on_column(letters):
    """The key to the original tree with these leaves."""
    key = Key(bench.section("parsimony"), {})
    key.data = replace(
        bench.original("parsimony").data, aligned=dict(zip("abcde", letters, strict=True))
    )
    return key


def test_just_the_labellings_of_fewest_changes_are_right_even_from_outside_the_sets():
    outside = 0
    for key in (on_column(column) for column in ("ACCGC", "ACAAG", "ACCAG", "AACCA")):
        tree, letters, sets = key.data.tree_one, key.data.letters, key["fitch_sets"].answer
        costs = {}
        for each in itertools.product(set(letters.values()), repeat=len(tree)):
            at = letters | dict(zip(tree, each, strict=True))
            costs[each] = sum(at[node] != at[child] for node in tree for child in tree[node])
        for each in sorted(costs, key=lambda each: (costs[each], each))[:40]:
            given, right = dict(zip(tree, each, strict=True)), costs[each] == min(costs.values())
            (mark,) = bench.mark_values(key, ancestral_states=given | letters).values()
            within = all(given[node] in sets[node] for node in tree)
            assert mark.credit == right
            assert ("no_downward_pass" in mark.misconceptions) == (within and not right)
            outside += right and not within
    assert outside


def test_the_downward_pass_follows_from_one_slip_under_any_tie_break():
    key = bench.original("parsimony")
    sets = {"n1": ["A", "T"], "n2": ["C", "G"], "n3": ["C"], "n4": ["A", "C", "T"]}
    for root in "AT":
        states = {"n1": root, "n2": "C", "n3": "C", "n4": root}
        marks = bench.mark_values(key, fitch_sets=sets, ancestral_states=states)
        assert [mark.credit for mark in marks.values()] == [0, 1]


def test_a_function_may_return_the_leaves_too_but_cannot_change_them():
    suite = bench.suite("parsimony", "reconstruct")
    solve = suite.part.solve
    assert bench.mark_calls(suite, lambda tree, rows: rows | solve(tree, rows)).credit == 1
    alike = lambda tree, rows: dict.fromkeys([*tree, *rows], min(rows.values()))  # noqa: E731
    assert bench.mark_calls(suite, alike).credit == 0


@pytest.mark.parametrize(
    "tree",
    [
        "((a,b),(c_c,(n1,e)));",
        "('a one':0.1,b:0.2,(c:0,(n1:1,e:-0.01)95:0.3):0.1)",
        "[&R] ((((a),b),c),n1,e);",
    ],
)
def test_a_tree_scores_the_same_however_it_is_rooted_and_written(file, tree):
    data = reading.read(file(FASTA), tree)
    assert data.score(data.tree_one) == 4 and not data.tree_one.keys() & data.aligned.keys()


def test_rooting_keeps_the_likelihood(file):
    solve = bench.section("parsimony").parts["site_log_likelihood"].solve
    rooted, unrooted = (
        "((a:1,b:2):.1,(c:.3,(n1:.4,e:.5):.6):.2)",
        "(a:1,b:2,(c:.3,(n1:.4,e:.5):.6):.3)",
    )
    found = [solve(reading.read(file(FASTA), tree, site=3)) for tree in (rooted, unrooted)]
    assert found[0] == pytest.approx(found[1])


def test_without_a_tree_one_is_estimated_and_proteins_have_twenty_states(file):
    data = reading.read(file(">a\nMKLEF\n>c\nMRIQF\n>b\nMKLEW\n>d\nMRIZF\n"))
    assert len(data.states) == 20 and sorted(map(data.score, data.trees.values())) == [4, 6, 6]
    assert data.score(data.tree_one) == 4


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("((a,b),(c,n1));", "'e' is in the tree nowhere"),
        ("((a,b),(c,(n1,(e,e))));", "more than once"),
        ("((a,b),(c,(n1,x)));", "a leaf 'x'"),
        ("(a,b,c,(n1,e));", "4 children"),
        ("((a,b),(c,(n1,e))", "bracket open"),
        ("tree.nwk", "Newick text itself"),
    ],
)
def test_a_tree_that_does_not_fit_is_refused_with_the_cause(file, tree, cause):
    with pytest.raises(InputError, match=cause):
        reading.read(file(FASTA), tree)


def test_each_student_can_get_a_share_of_a_file(file, monkeypatch):
    monkeypatch.setattr(gibbs, "SEARCH_STEPS", 0)
    aligned = bench.variant("parsimony", 0).key.data.aligned
    path = file("".join(f">{name}\n{row}\n" for name, row in aligned.items()))
    for name, sizes in [("parsimony", {"taxa": 7, "columns": 50}), ("gibbs", {"sequences": 4})]:
        section = Section.whole(bench.section(name).problem, sizes=sizes, file=path, sampled=True)
        key = draw(section, np.random.default_rng(0)).key
        assert all(each.is_accepted(each.answer) for each in key.part_keys() if each.part.checker)


def test_starts_are_right_just_if_they_reach_the_target():
    key = bench.original("gibbs")
    score = key.data.sampler().score
    assert score([3, 1, 5, 3]) == pytest.approx(4 * 4 * math.log2(2.5) + 2 * (3 + 0))
    for starts in ([3, 1, 5, 3], [3, 1, 5, 2], [3, 1, 6, 3], [-3, 1, 5, 3], [0, 0, 0, 0]):
        (mark,) = bench.mark_values(key, motif_starts=starts).values()
        assert (mark.verdict == Verdict.CORRECT) == (starts == [3, 1, 5, 3])
    (mark,) = bench.mark_values(key, motif_starts=[2, 0, 4, 2]).values()
    assert mark.misconceptions == ("from_zero",)


def test_a_file_sets_the_samplers_state(file, monkeypatch):
    monkeypatch.setattr(gibbs, "SEARCH_STEPS", 0)
    path = file(">a\nACNGT\n>b\nTACG\n")
    search = gibbs.read(path, width=2, starts=[4, 2])
    weights = search.sampler().weights(search.profile(), search.row)
    assert weights == pytest.approx([0.8, 0, 0, 0.2])
    for bad in ({"starts": [2, 2]}, {"starts": [1]}, {"held_out": 3}, {"random_number": 1}):
        with pytest.raises((InputError, Rejected), match=next(iter(bad))):
            gibbs.read(path, width=2, **bad)


def test_names_stay_text_in_the_tree_and_a_gap_in_an_answer_is_drawn(file):
    data = reading.read(file(FASTA.replace(">b", "><b>")))
    for part in ("fitch_sets", "ancestral_states"):
        drawing = bench.section("parsimony").parts[part].drawing
        shown = figure(drawing(data, dict.fromkeys(data.ancestors)))
        assert "&lt;b&gt;" in shown and shown.count(">?<") == 4
