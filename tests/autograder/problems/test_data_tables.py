"""A record's fields as labelled tables."""

from dataclasses import dataclass, make_dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
import pytest
from support import bench

from biograde.autograder.problems.bank import problem_files
from biograde.autograder.problems.data_tables import data_tables
from biograde.autograder.rendering import markdown


def shown(value, hint=Any):
    (step,) = data_tables(make_dataclass("Record", [("x", hint)])(value))
    return step.table.grid() if step.table else step.text


def test_a_matrix_has_its_taxa_on_both_axes():
    steps = data_tables(bench.original("phylogeny").data)
    assert '`taxa = ["A", "B", "C", "D"]`' in steps[0].text
    grid = next(step.table.grid() for step in steps if step.text == "`distances`:")
    assert grid[0] == ["", "A", "B", "C", "D"] and grid[4] == ["D", "1.1", "1", "0.5", "0"]


def test_labels_come_from_a_field_a_property_or_a_tuple():
    @dataclass
    class Chip:
        genes: list[str]
        levels: Annotated[np.ndarray, "genes", "samples"]
        counts: Annotated[list[list[int]], None, ("in", "out")]

        @property
        def samples(self):
            return ["normal", "tumour"]

    _, levels, counts = data_tables(Chip(["p53"], np.array([[1.23456789, 1234567]]), [[3, 4]]))
    assert levels.table.grid() == [["", "normal", "tumour"], ["p53", "1.23456789", "1234567"]]
    assert counts.table.grid() == [["", "in", "out"], ["1", "3", "4"]]


def test_labels_are_never_guessed_from_a_length():
    class Record(NamedTuple):
        names: list[str]
        table: np.ndarray
        misfit: Annotated[np.ndarray, ("one",), "nmaes"]

    for step in data_tables(Record(["A", "B"], np.eye(2), np.eye(2)))[1:]:
        assert step.table.grid() == [["", "1", "2"], ["1", "1", "0"], ["2", "0", "1"]]


def test_dicts_and_lists():
    assert shown({"A": 16, "AB": 1}) == [["", "A", "AB"], ["", "16", "1"]]
    assert shown({"H": {"a": 0.5}, "L": {"b": 1}}) == [
        ["", "a", "b"],
        ["H", "0.5", ""],
        ["L", "", "1"],
    ]
    assert shown([[1], [2, -np.inf]])[1:] == [["1", "1", ""], ["2", "2", "-inf"]]
    assert shown(np.array([True, False]), Annotated[Any, ("s", "t")])[1] == ["", "True", "False"]
    assert shown(["ACGT", "TTGA"]) == "`x`:\n\n    1  ACGT\n    2  TTGA\n"
    assert [shown(value) for value in (3, [], {})] == [
        f"`x = {text}`" for text in ("3", "[]", "{}")
    ]


def test_large_data_is_cut_and_says_so():
    (step,) = data_tables(make_dataclass("Record", ["x"])(np.zeros((2000, 30))))
    assert "2,000 rows by 30 columns" in step.text and len(step.table.grid()) == 42
    assert shown("ACGT" * 25_000).endswith("    …\n")


@pytest.mark.parametrize("value", ["`*a*` <b>", "``*a*", ["```\n*a* <b>", "$x$"], "*a*\n\n<b>" * 9])
def test_text_stays_text(value):
    page = markdown(shown(value))
    assert "*a*" in page and not any(tag in page for tag in ("<em>", "<b>", "<math"))


@pytest.mark.parametrize("name", problem_files(None))
def test_every_field_of_a_built_in_problem_is_shown(name):
    key = bench.variant(name, 0).key
    text = "".join(step.text for step in data_tables(key.data))
    assert [field for field in key.packed if f"`{field}" not in text] == []
