"""What an author's functions are given."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from support.own_problems import Sitting

from biograde import DataFrame, Dict, Matrix, Number, Problem
from biograde.autograder.problems import records


class Counts(NamedTuple):
    counts: list[int]


def draw(rng, size=4) -> Counts:
    return Counts(rng.choice(900, size, replace=False).tolist())


def rows(data):
    return [data.counts[:2], data.counts[2:]]


LABELLED = Matrix(Number(), rows=["a", "b"], columns=["x", "y"])
FRAME = DataFrame({"x": Number(), "y": Number()}, key="gene")


def frame(data):
    return pd.DataFrame(rows(data), index=["a", "b"], columns=["x", "y"]).rename_axis("gene")


@pytest.mark.parametrize(
    ("kind", "solve", "corner"),
    [
        (LABELLED, rows, lambda table: table[-1][-1]),
        (LABELLED, lambda data: np.array(rows(data)), lambda table: table[1, 1]),
        (Matrix(Number(), 2, 2), lambda data: np.array(rows(data)), lambda table: table[1, 1]),
        (LABELLED, frame, lambda table: table.loc["b", "y"]),
        (FRAME, frame, lambda table: table.loc["b", "y"]),
        (FRAME, lambda d: frame(d).reset_index(), lambda t: t.set_index("gene").y["b"]),
        (Dict(Number()), lambda data: {(1, 1): data.counts[3], (0, 0): 1}, lambda d: d[1, 1]),
    ],
)
def test_an_earlier_answer_comes_as_its_solution_returns_it(kind, solve, corner):
    problem = Problem("tables", draw)

    @problem.part(kind, points=1)
    def table(data):
        """Fill it in."""
        return solve(data)

    @problem.part(Number(), points=1, follows=table)
    def last(data, table):
        """Read its corner."""
        return corner(table)

    sitting = Sitting(problem)
    assert sitting.credits(table=solve(sitting.data), last=sitting.data.counts[3]) == [1, 1]
    slipped = solve(Counts([*sitting.data.counts[:3], 950]))
    assert sitting.marks(table=slipped, last=950)["last"].verdict.name == "FOLLOWS"


def test_a_parameter_that_is_annotated_as_a_dict_gets_the_answer_by_label():
    problem = Problem("tables", draw)

    @problem.part(LABELLED, points=1)
    def table(data):
        """Fill it in."""
        return rows(data)

    @problem.part(Number(), points=1, follows=table)
    def last(data, table: dict[str, dict[str, int]]):
        """Read its corner."""
        return table["b"]["y"]

    sitting = Sitting(problem)
    assert sitting.credits(last=sitting.data.counts[3]) == [1]


def test_a_hook_keeps_its_defaults_and_may_be_a_partial():
    problem = Problem("sums", partial(draw, size=6))

    @problem.part(Number(), points=1)
    def total(data):
        """Add them."""
        return sum(data.counts)

    def scaled(data, total, factor=2):
        """Double it."""
        return factor * total

    double = problem.part(Number(), points=1, follows=total)(scaled)
    double.misconception("Twice.", name="triple")(partial(scaled, factor=3))
    double.also_right(lambda data, offset=1: [2 * sum(data.counts) + offset])
    sitting = Sitting(problem)
    right = sum(sitting.data.counts)
    assert len(sitting.data.counts) == 6
    assert [sitting.credits(scaled=2 * right + n) for n in (0, 1, 2)] == [[1], [1], [0]]
    assert sitting.marks(scaled=3 * right)["scaled"].misconceptions == ("triple",)


@pytest.mark.parametrize(
    "value",
    [
        -math.inf,
        np.float64("nan"),
        [1.5, (math.inf, {"a": -math.inf})],
        np.array([[0, -np.inf], [np.nan, 2]]),
        pd.DataFrame({"p": [0.5, np.nan, np.inf]}),
        2**80,
    ],
    ids=lambda value: type(value).__name__,
)
def test_data_is_the_same_in_the_gradebook_and_in_the_notebook(value):
    stored, variables = records.as_stored(records.pack({"x": value})), {"np": np}
    exec(records.source(stored), variables)
    for restored in (records.unpack(stored)["x"], variables["x"]):
        assert str(restored) == str(value)
