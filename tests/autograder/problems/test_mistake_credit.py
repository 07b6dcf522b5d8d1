"""What named mistakes earn."""

from typing import NamedTuple

import pytest
from support.own_problems import Sitting

from biograde import Choice, Number, Problem, Vector


class Counts(NamedTuple):
    counts: list[int]


def draw(rng) -> Counts:
    return Counts(rng.integers(10, 999, 3).tolist())


def doubled(**options):
    problem = Problem("doubling", draw)

    @problem.part(Vector(Number(), size=3, partial=False), points=1)
    def alleles(data, *, ploidy=2):
        """How many alleles?"""
        return [ploidy * n for n in data.counts]

    @problem.part(Number(), points=1, follows=alleles)
    def pairs(data, alleles, *, ploidy=2):
        """And after doubling again?"""
        return ploidy * sum(alleles)

    @problem.part(Number(), points=1, follows=alleles)
    def total(data, alleles):
        """How many in all?"""
        return sum(alleles)

    @problem.part(Choice(["two", "other"]), points=1)
    def copies(data, *, ploidy=2):
        """How many copies?"""
        return "two" if ploidy == 2 else "other"

    @problem.function(Number(), points=1)
    def count(counts, *, ploidy=2):
        """Count them."""
        return ploidy * sum(counts)

    problem.misconception("ploidy", "How many copies?", **({"ploidy": 3} | options))
    return problem


def credits(problem, ploidy=3):
    sitting = Sitting(problem)
    alleles = [ploidy * n for n in sitting.data.counts]
    return sitting.credits(
        alleles=alleles,
        pairs=ploidy * sum(alleles),
        total=sum(alleles),
        copies="other",
        count=lambda counts: ploidy * sum(counts),
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0, 0.5, 1, 0, 0.5]),
        ({"shortcut": True}, [0, 0, 1, 0, 0]),
        ({"credit": 0.25}, [0.25, 0.5, 1, 0, 0.5]),
        ({"credit": 0.75}, [0.75, 0.75, 1, 0, 0.75]),
        ({"credit": 0.25, "shortcut": True}, [0.25, 0.25, 1, 0, 0.25]),
    ],
)
def test_a_slip_costs_half_the_second_time_and_a_shortcut_does_not(options, expected):
    assert credits(doubled(**options)) == expected


def test_a_constant_or_a_copy_gains_nothing():
    assert credits(doubled(ploidy=0, credit=0.5), ploidy=0) == [0] * 5
    assert credits(doubled(ploidy=1, credit=0.5), ploidy=1)[0] == 0


def test_a_slip_is_charged_in_full_where_it_first_shows():
    assert Sitting(doubled()).credits(count=lambda counts: 3 * sum(counts)) == [0]


def test_a_mistake_is_named_from_its_own_earlier_answers_though_they_are_left_blank():
    sitting = Sitting(doubled())
    people = sum(sitting.data.counts)
    marks = sitting.marks(pairs=9 * people, total=3 * people)
    assert [(marks[id].misconceptions, marks[id].credit) for id in ("pairs", "total")] == [
        (("ploidy",), 0),
        (("ploidy",), 0.5),
    ]
    assert "ploidy" in sitting.questions["total"].info.hints


def test_the_other_two_forms_take_the_options():
    problem = doubled()
    problem.parts["total"].misconception("Squared?", name="squared", credit=0.3)(
        lambda data: sum(data.counts) ** 2
    )
    negated = problem.misconception("negated", "Which sign?")
    negated.on(problem.parts["pairs"], credit=0.2)(lambda data: -sum(data.counts))
    negated.on(problem.parts["count"], shortcut=True)(lambda counts: -sum(counts))
    sitting = Sitting(problem)
    people = sum(sitting.data.counts)
    answers = {"pairs": -people, "total": people**2, "count": lambda counts: -sum(counts)}
    assert sitting.credits(**answers) == [0.2, 0.3, 0]
