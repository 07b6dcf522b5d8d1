"""Parts with many right answers, and scored ones."""

import pickle
from typing import NamedTuple

import pytest
from support.own_problems import Sitting

from biograde import Dict, Graph, Letters, Number, Problem, Record, Set, Text, Vector, YesNo
from biograde.autograder.answers import selfcheck


class Read(NamedTuple):
    read: str


def draw(rng) -> Read:
    return Read("".join(rng.choice(list("ACGT"), 12)))


def splitting(hook):
    problem = Problem("splitting", draw)

    @problem.part(Vector(Letters(), size=2), points=1)
    def halves(data):
        """Cut it anywhere."""
        return data.read[:1], data.read[1:]

    @problem.function(Vector(Letters(), size=2), points=1)
    def cut(read):
        """Cut it anywhere."""
        return read[:1], read[1:]

    halves.accepts(lambda data, answer: "".join(answer) == data.read)
    if hook == "accepts":
        cut.accepts(lambda case, answer: isinstance(case, Read) and "".join(answer) == case.read)
    else:
        cut.also_right(lambda read: [(read[:n], read[n:]) for n in range(2, len(read))])
    return Sitting(problem)


@pytest.mark.parametrize("hook", ["accepts", "also_right"])
def test_any_right_result_of_a_function_is_right_in_the_marks_and_the_self_check(hook):
    sitting = splitting(hook)
    assert sitting.credits(cut=lambda read: (read[:5], read[5:])) == [1]
    assert sitting.credits(cut=lambda read: (read[:1], read[2:])) == [0]
    source, example = sitting.questions["cut"].self_check()
    kind = eval(source, dict(selfcheck.KINDS))
    selfcheck.check({"cut": lambda read: (read[:5], read[5:])}, "cut", kind, example)
    with pytest.raises(AssertionError):
        selfcheck.check({"cut": lambda read: 7}, "cut", kind, example)


@pytest.mark.parametrize("second", [None, "A", 3])
def test_one_half_of_a_judged_pair_earns_nothing(second):
    sitting = splitting("accepts")
    assert sitting.credits(halves=(sitting.data.read[:1], second)) == [0]


def test_a_judge_that_takes_a_rule_names_its_mistake_under_any_tie_break():
    problem = Problem("pieces", draw)

    @problem.part(Letters(), points=1)
    def piece(data, *, size=4):
        """Give any four letters in a row."""
        return data.read[:size]

    @problem.function(Letters(), points=1)
    def cut(read, *, size=4):
        """Give any four letters in a row."""
        return read[:size]

    @piece.accepts
    @cut.accepts
    def fits(data, answer, *, size=4):
        return len(answer) == size and answer in data.read

    problem.misconception("one_short", "Count again.", size=3, credit=0.25)
    sitting = Sitting(problem)
    read = sitting.data.read
    for size, credits in (4, [1, 1]), (3, [0.25, 0.5]), (2, [0, 0]):
        answers = {"piece": read[-size:], "cut": lambda read, size=size: read[-size:]}
        assert sitting.credits(**answers) == credits


class Samples(NamedTuple):
    levels: list[float]
    sick: list[bool]


def test_a_scored_function_earns_its_mean_score_and_never_sees_the_labels():
    def cases(rng) -> Samples:
        levels = rng.normal(size=8)
        return Samples(levels.tolist(), (levels > 0).tolist())

    problem = Problem("scoring", draw)

    @problem.function(Vector(YesNo(), size=8), points=1, cases=cases)
    def classify(levels):
        """Who is sick?"""
        return [level > 0 for level in levels]

    classify.scores(
        lambda case, said: sum(a == b for a, b in zip(said, case.sick, strict=True)) / 8
    )
    sitting = Sitting(problem)
    assert sitting.credits(classify=classify.solve) == [1]
    two_wrong = lambda levels: [(x > 0) != (n < 2) for n, x in enumerate(levels)]  # noqa: E731
    assert sitting.credits(classify=two_wrong) == [0.75]
    assert sitting.credits(classify=lambda levels: 1 / 0) == [0]
    question = sitting.questions["classify"]
    calls = question.request().functions["classify"]
    assert {len(pickle.loads(call)) for call in calls.hidden + calls.examples} == {1}


def test_a_score_out_of_range_is_a_fault_and_no_mark():
    problem = Problem("scoring", draw)

    @problem.function(Number(), points=1)
    def gc(read):
        """Count G and C."""
        return read.count("G") + read.count("C")

    gc.scores(lambda case, answer: (answer + 1) / (gc.solve(case.read) + 1))
    assert "from 0 to 1" in Sitting(problem).marks(gc=lambda read: 99)["gc"].fault


class Proteins(NamedTuple):
    names: list[str]


@pytest.mark.parametrize(
    ("kind", "form", "credit"),
    [
        (Text(), lambda name: name, 1),
        (Text(verbatim=True), lambda name: name, 0),
        (Set(of=Text()), lambda name: {name}, 1),
        (Set(), lambda name: {name}, 1),
        (Dict(Number()), lambda name: {name: 1}, 1),
        (Graph(directed=False), lambda name: [[name, name]], 1),
        (Record({"name": Text(), "count": Number()}), lambda name: (name, 1), 1),
    ],
)
def test_a_judge_gets_words_as_the_data_spells_them(kind, form, credit):
    def proteins(rng) -> Proteins:
        return Proteins(["MDM2", "p53"])

    problem = Problem("proteins", proteins)

    @problem.part(kind, points=1)
    def any_protein(data):
        """Name one."""
        return form("MDM2")

    any_protein.accepts(lambda data, given: "p53" in repr(given))
    assert Sitting(problem).credits(any_protein=form("P53")) == [credit]
