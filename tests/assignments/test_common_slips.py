"""Slips that are easy to make from the handout alone, and right answers in unusual forms."""

import ast
import json
import sys

import pytest
from click.testing import CliRunner
from support import bench

from biograde import Tree, Unreadable, figures
from biograde.assignments.dynamic_programming.pairs import ALIGNERS
from biograde.assignments.files.sequences import read_records
from biograde.autograder.cli.bank import solve
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.problems.restrictions import Restrictions
from biograde.autograder.problems.simulation import script_for
from biograde.autograder.sources.generated.function import _result
from biograde.reference.alignment import Local

FROM_LEAF = "((((E:17.0,(N:144.0,U:158.0):29.0):25.0,P:45.0):42.0,L:133.0):97.0)V;"


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        (FROM_LEAF, True),
        ("(((((V:97,L:133):42,P:45):25,E:17):29,N:144)inner:158)u", True),
        (FROM_LEAF.replace(":97.0)V", ":97.0,V:0)V"), True),
        (FROM_LEAF.replace("97", "90"), False),
    ],
)
def test_an_unrooted_tree_may_start_from_a_leaf(text, is_right):
    kind = Tree(tuple("ELNPUV"), rooted=False)
    right = "((E:17,(N:144,U:158):29):25,P:45,(L:133,V:97):42);"
    assert (kind.credit(kind.read(text), right) == 1) == is_right


def test_the_root_of_a_rooted_tree_is_no_leaf():
    with pytest.raises(Unreadable, match="lacks V"):
        Tree(tuple("ELNPUV")).read(FROM_LEAF)


def test_a_tree_is_drawn_with_every_length_and_leaf():
    context = figures.tree(FROM_LEAF, "").context
    lengths = sorted(int(label) for *_, label in context["branches"])
    assert lengths == [17, 25, 29, 42, 45, 97, 133, 144, 158]
    assert {name for *_, name in context["leaves"]} == set("ELNPUV")


@pytest.mark.parametrize(
    ("name", "slip", "credits"),
    [
        (
            "affine_alignment",
            "ends_in_m",
            {"affine_score": 0, "gene_alignment": 0.5, "linear_score": 1},
        ),
        ("affine_alignment", "not_reversed", {"gene_alignment": 0}),
        ("alignment", "not_reversed", {"short_alignment": 0, "global_alignment": 0.5}),
        ("alignment", "gap_subtracted", {"short_alignment": 1}),
        (
            "parsimony",
            "next_column",
            {"fitch_sets": 0, "ancestral_states": 1, "site_log_likelihood": 0.5},
        ),
        ("rna_folding", "loop_too_short", {"short_structure": 1}),
        ("rna_folding", "no_bifurcation", {"short_structure": 1}),
        ("hmm", "in_bits", {"hmm_log_likelihood": 0, "hmm_path_score": 0.5}),
        ("hmm", "transitions_transposed", {"hmm_new_transitions": 0.5}),
        ("gibbs", "next_sequence", {"sampling_weights": 0.5, "sampled_start": 1}),
        ("gibbs", "below_target", {"motif_starts": 0}),
    ],
)
def test_a_slip_is_named_and_charged_in_full_only_once(name, slip, credits):
    cells = script_for(bench.section(name).problem).answers([slip])
    for seed in (1, 2):
        marks = bench.mark_cells(name, bench.variant(name, seed), cells)
        for part, credit in credits.items():
            assert marks[part].credit == credit, (seed, part, marks[part])
            assert credit == 1 or slip in marks[part].misconceptions


def test_only_a_best_alignment_is_taken_for_one_that_is_backwards():
    key = bench.variant("affine_alignment", 0).key
    rows = [row[::-1] for row in key.data.scattered]
    mark = bench.mark_values(key, gene_alignment=rows)["gene_alignment"]
    assert not mark.misconceptions and "backwards" in mark.form


def test_a_function_that_does_not_reverse_is_named_under_other_tie_breaks():
    class GapsFirst(Local):
        def sources(self, i, j):
            return super().sources(i, j)[::-1]

    def align(*case):
        return [row[::-1] for row in GapsFirst(*case).alignment]

    for seed in range(2):
        mark = bench.mark_calls(bench.suite("alignment", "align_locally", seed), align)
        assert mark.misconceptions == ("not_reversed",)


def test_states_may_be_typed_as_one_word():
    key = bench.variant("parsimony", 0).key
    word = "".join(key["ancestral_states"].answer.values())
    assert (
        bench.mark_values(key, ancestral_states=word)["ancestral_states"].verdict == Verdict.CORRECT
    )
    assert "letters from ACGT" in key["fitch_sets"].kind.describe()


def test_an_example_that_looks_like_python_is_python():
    example = bench.suite("parsimony", "reconstruct").example
    assert ast.literal_eval(_result(example)) == example.returned


def test_a_deprecated_aligner_has_its_usual_name_and_may_be_gone(monkeypatch):
    monkeypatch.setitem(sys.modules, "Bio.pairwise2", None)
    limits = Restrictions.of(ALIGNERS)
    limits.check("part", "")
    assert "`align` of `Bio.pairwise2`." in limits.in_words()


@pytest.mark.parametrize(
    "fold", ["(((...))) (-3.20)", "(((...)))", "......... (  0.00)", "(({...})) [ -1.2]"]
)
def test_a_structure_below_a_sequence_is_skipped(tmp_path, fold):
    (tmp_path / "r.fa").write_text(f">one\nGGGAAAUCC\n{fold}\n")
    assert read_records(tmp_path / "r.fa") == {"one": "GGGAAAUCC"}


@pytest.mark.parametrize(
    ("word", "pairs"), [("True", 2), ("yes", 2), ("1", 2), ("FALSE", 1), ("off", 1), ("0", 1)]
)
def test_a_truth_value_has_many_spellings(tmp_path, word, pairs):
    (tmp_path / "r.fa").write_text(">one\nGGAAAUC\n")
    options = ["--set", f"wobble={word}", "--part", "max_pairs", "--json"]
    result = CliRunner().invoke(solve, ["rna_folding", str(tmp_path / "r.fa"), *options])
    assert json.loads(result.stdout)["max_pairs"] == pairs
