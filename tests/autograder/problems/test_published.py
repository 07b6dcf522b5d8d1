"""What a student learns of a function once solutions are out."""

import pytest
from support.own_problems import Sitting

from biograde.autograder.problems.bank import find_problem

DATA = """
from typing import NamedTuple

STRONG = "GC"  # Three hydrogen bonds.
UNUSED = 7

class Read(NamedTuple):
    read: str

def draw(rng) -> Read:
    return Read("".join(rng.choice(list("ACGT"), rng.integers(5, 40))))

def is_strong(base):
    return base in STRONG
"""
PROBLEM = """
import math
from biograde import Number, Problem, require
from ._data import Read, draw, is_strong as counts

problem = Problem("gc", draw)

@problem.part(Number(), points=1)
def strong(data: Read):
    "Count G and C."
    return sum(map(counts, data.read))

@problem.function(Number(places=3), points=1, edges=[Read("GGCA" * 20), Read("GCA"), Read("A")])
def gc(read):
    "The share of G and C."
    require(read, "a base")
    return strong.solve(Read(read)) / math.fabs(len(read))
"""


@pytest.fixture
def sitting(tmp_path):
    (tmp_path / "_data.py").write_text(DATA)
    (tmp_path / "gc.py").write_text(PROBLEM)
    return Sitting(find_problem("gc", tmp_path))


def test_the_published_solution_runs_alone_and_holds_only_what_it_uses(sitting):
    code, variables = sitting.questions["gc"].solution().code, {}
    exec(code, variables)
    assert sitting.credits(gc=variables["gc"]) == [1]
    assert "Three hydrogen bonds" in code
    assert [word for word in ("UNUSED", "biograde", "@problem", "def draw") if word in code] == []


@pytest.mark.parametrize(
    ("function", "call", "expected", "actual"),
    [
        (lambda read: read.count("G") / len(read), 'gc("GCA")', "0.66667", "0.33333"),
        (lambda read: 0 / (len(read) - 1), 'gc("A")', "0", "ZeroDivisionError"),
        (print, 'gc("A")', "0", "The function returns nothing. Use return, not print."),
    ],
)
def test_the_smallest_failing_input_is_kept(sitting, function, call, expected, actual):
    failing = sitting.marks(gc=function)["gc"].failing
    assert (failing.call, failing.expected, failing.actual) == (call, expected, actual)


def test_a_right_function_has_no_failing_input(sitting):
    assert sitting.marks(gc=sitting.questions["gc"].part.solve)["gc"].failing is None
