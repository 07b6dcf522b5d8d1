"""A slip is named however it is coded, and is charged in full only once."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import bench

from biograde.autograder.course import practice
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.problems.simulation import script_for
from biograde.autograder.sources.generated.source import GeneratedProblem
from biograde.autograder.sources.generated.value_marks import FEW_DIGITS

RNA = "differential_expression"


def making(name, seed, *mistakes):
    cells = script_for(bench.section(name).problem).answers(mistakes)
    return bench.mark_cells(name, bench.variant(name, seed), cells)


@pytest.mark.parametrize(
    "mistakes",
    [
        ["multiplied_by_factors"],
        ["arithmetic_mean", "multiplied_by_factors"],
        ["only_genes_of_interest"],
    ],
)
def test_a_slip_costs_at_most_half_of_each_later_part(mistakes):
    for seed in range(3):
        marks = making(RNA, seed, *mistakes)
        for part in ("results", "changed_genes"):
            assert marks[part].credit >= 0.5 and mistakes[-1] in marks[part].misconceptions
    questions = GeneratedProblem(bench.variant(RNA, 0).key).questions
    assert mistakes[-1] in next(q for q in questions if q.info.id == "changed_genes").info.hints


def test_a_shortcut_or_an_empty_list_gets_no_relief():
    assert making(RNA, 0, "normalised_by_gene")["changed_genes"].credit < 0.5
    empty = bench.mark_values(bench.variant(RNA, 0).key, changed_genes=[])["changed_genes"]
    assert (empty.credit, empty.misconceptions) == (0, ())


def test_the_detail_leaves_out_what_followed_through():
    detail = making(RNA, 0, "control_over_treated", "no_correction")["results"].detail
    assert "p_adjusted is wrong" in detail and "log2_fold_change" not in detail


def test_a_counter_of_contigs_is_a_multiset():
    for seed in range(3):
        key = bench.variant("assembly", seed).key
        right = key["contigs"].answer
        answers = Counter(right), pd.Series(right).value_counts(), Counter(set(right))
        marks = [bench.mark_values(key, contigs=each)["contigs"] for each in answers]
        assert [mark.credit == 1 for mark in marks] == [True, True, False]


@pytest.mark.parametrize("part", ["centres_after_two", "distortion", "responsibilities"])
def test_too_few_digits_are_told_from_wrong_ones(part):
    key = bench.variant("kmeans", 0).key
    short = np.round(key[part].answer, 1)
    marks = [bench.mark_values(key, **{part: each})[part] for each in (short, short + 0.1)]
    assert [mark.detail == FEW_DIGITS for mark in marks] == [True, False]


@pytest.mark.parametrize("cap", [1, np.inf])
@pytest.mark.parametrize("direction", [1, -1])
def test_no_running_minimum_is_named_with_any_cap_and_order_of_ties(cap, direction):
    def own_levels(p):
        ranks = stats.rankdata(p[::direction], "ordinal")[::direction]
        return np.minimum(p * len(p) / ranks, cap)

    mark = bench.mark_calls(bench.suite("multiple_testing", "bh_adjust"), own_levels)
    assert mark.misconceptions == ("no_running_minimum",)


def test_a_pasted_table_is_right_to_the_digits_that_pandas_prints():
    keys = (bench.variant(RNA, seed).key for seed in range(20))
    tables = ((key, pd.DataFrame(key["results"].answer).T) for key in keys)
    key, table = next(pair for pair in tables if " 0.00000" in repr(pair[1]))

    def verdict(text):
        item = practice.check(GeneratedProblem(key), {"results": text}, solutions=False)["results"]
        return item.scored.mark.verdict

    csv = table.rename_axis("gene").to_csv()
    texts = [repr(table), table.to_csv(), csv, repr(csv)]
    assert {verdict(text) for text in texts} == {Verdict.CORRECT}
    assert verdict(repr(table + 0.00001)) != Verdict.CORRECT
