"""Generators are answers like any other, and reading one does not use it up."""

import io
import itertools

import pytest

from biograde import Number, Vector
from biograde.autograder.answers import selfcheck
from biograde.autograder.answers.plain import OPAQUE, read_variable, to_plain

NUMBERS = Vector(Number())


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("(n * n for n in range(3))", [0, 1, 4]),
        ("map(abs, [-1, 2])", [1, 2]),
        ("zip('ab', (n for n in [1, 2]))", [["a", 1], ["b", 2]]),
        ("{'a': 1}.items()", [["a", 1]]),
        ("(7, {'a': reversed([1, 2])})", [7, {"a": [2, 1]}]),
        ("(map(abs, row) for row in [[-1], [-2]])", [[1], [2]]),
        ("itertools.groupby('aab')", [["a", ["a", "a"]], ["b", ["b"]]]),
    ],
)
def test_each_reading_and_each_later_use_gets_every_item(source, plain):
    assert to_plain(eval(source, {"itertools": itertools})) == plain
    variables = dict.fromkeys(["x", "alias"], eval(source, {"itertools": itertools}))
    assert read_variable(variables, "x") == read_variable(variables, "x") == plain
    assert to_plain(list(variables["alias"])) == plain
    assert read_variable(variables, "x") == plain


def test_a_self_check_leaves_the_items_for_the_student():
    variables = {"x": (n for n in range(3))}
    for _ in range(2):
        selfcheck.check(variables, "x", Vector(Number(), size=3), None)
    assert (next(variables["x"]), list(variables["x"])) == (0, [1, 2])
    selfcheck.check({"f": lambda n: map(abs, [n])}, "f", NUMBERS, ("[-2]", [2]))


def test_endless_and_failing_generators_have_no_value():
    variables = {"x": itertools.count(), "y": (1 / n for n in [1, 0]), "z": io.StringIO("1\n")}
    assert "more than 200,000 items" in read_variable(variables, "x")[OPAQUE]
    assert next(variables["x"]) == 0
    for _ in range(2):
        assert "raises ZeroDivisionError" in read_variable(variables, "y")[OPAQUE]
    assert OPAQUE in read_variable(variables, "z")
    assert variables["z"].tell() == 0


def test_a_self_check_gives_up_on_a_generator_that_stalls(monkeypatch):
    monkeypatch.setattr(selfcheck, "PATIENCE", 0.05)
    variables = {"x": (n for n in itertools.count() if n < 3)}
    for said in ("has not ended", "TimeoutError"):
        with pytest.raises(AssertionError, match=said):
            selfcheck.check(variables, "x", NUMBERS, None)
