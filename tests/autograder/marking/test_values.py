import pytest
from support import bench

from biograde.assignments.populations.abo import mistakes
from biograde.assignments.populations.abo import problem as abo
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.sandbox.protocol import Failure, Result, Trial
from biograde.autograder.sources.generated.function_marks import mark_function
from biograde.autograder.sources.generated.value_marks import mark_value

ABO, MARKERS, TREES = (bench.variant(name, 1).key for name in ("abo", "markers", "phylogeny"))


def likelihood_after(frequencies, used=None):
    value = abo.abo_likelihood.solve(ABO.data, used or frequencies)
    marks = bench.mark_values(ABO, abo_frequencies=frequencies, abo_likelihood=value)
    return marks["abo_likelihood"]


def test_a_mistake_is_paid_for_once():
    mark = likelihood_after({"A": 0.5, "B": 0.2, "O": 0.3})
    assert (mark.verdict, mark.credit) == (Verdict.FOLLOWS, 1)


def test_a_mistake_written_rounded_and_carried_unrounded_follows():
    wrong = bench.mistakes(ABO, "abo_frequencies")["no_factor_two"]
    rounded = {allele: round(value, 3) for allele, value in wrong.items()}
    assert likelihood_after(rounded, used=wrong).verdict == Verdict.FOLLOWS


@pytest.mark.parametrize("frequencies", [(1 / 3, 1 / 3, 1 / 3), (0.9, 0.8, 0.7)])
def test_a_trivial_or_implausible_earlier_answer_does_not_qualify(frequencies):
    assert likelihood_after(dict(zip("ABO", frequencies, strict=True))).credit == 0


def test_made_up_scores_do_not_carry_a_panel():
    genes = [gene for gene in MARKERS.data.genes if gene not in MARKERS["top_markers"].answer]
    scores = {gene: 9 * (gene in genes[:3]) for gene in MARKERS.data.genes}
    marks = bench.mark_values(MARKERS, marker_scores=scores, top_markers=genes[:3])
    assert marks["top_markers"].credit == 0


def test_a_second_mistake_on_top_of_the_first_is_named():
    wrong = {"A": 0.5, "B": 0.2, "O": 0.3}
    value = mistakes.no_coefficient(ABO.data, wrong)
    marks = bench.mark_values(ABO, abo_frequencies=wrong, abo_likelihood=value)
    assert marks["abo_likelihood"].misconceptions == ("no_coefficient",)


def test_the_better_reading_counts_unless_it_could_be_guessed():
    slack, truth = TREES["triangle_slack"].answer, TREES["is_metric"].answer
    for readings in ([slack, "reused"], [slack + 1, slack]):
        assert mark_value(TREES, "triangle_slack", readings, {}).credit == 1
    assert mark_value(TREES, "is_metric", [truth, not truth], {}).credit == 0
    assert mark_value(TREES, "is_metric", [truth, "reused"], {}).credit == 1


@pytest.mark.parametrize("value", [None, "", "...", {"A": None, "B": None, "O": None}])
def test_placeholders_are_blank(value):
    assert mark_value(ABO, "abo_frequencies", [value], {}).verdict == Verdict.BLANK


def test_a_function_earns_by_hidden_input_and_nothing_by_the_example():
    suite = bench.suite("abo", "abo_em")
    example, right = [Result(suite.example.answer)], [Result(a) for a in suite.answers]
    assert mark_function(suite, [Trial(example, example * 8)]).credit == 0
    broken = Result(failure=Failure("error", "ZeroDivisionError"))
    mark = mark_function(suite, [Trial(example, [right[0], broken, *right[2:]])])
    assert (mark.verdict, mark.credit) == (Verdict.PARTLY, 7 / 8)
    assert "nobody of type B" in mark.detail


def test_the_note_on_form_is_the_same_for_right_and_wrong_answers():
    right, gappy = ABO["abo_first_step"].answer, {"A": 9, "B": 9}
    wrong = dict.fromkeys("ABO", 5)
    assert {mark_value(ABO, "abo_first_step", [gappy, v], {}).check for v in (right, wrong)} == {""}
    suite = bench.suite("abo", "abo_em")
    trials = [
        Trial([Result()], [Result(a) for a in hidden]) for hidden in (suite.answers, [wrong] * 8)
    ]
    notes = {mark_function(suite, [trial]).check for trial in trials}
    assert notes == {"The function returns nothing. Use return, not print."}


def test_a_copy_of_the_given_data_carries_nothing():
    assert likelihood_after(ABO.data.initial_frequencies).credit == 0
