"""Merges and the matrices after them, as students write them."""

import numpy as np
import pandas as pd
import pytest

from biograde import MergedMatrices, Merges
from biograde.autograder.answers.kind import Unreadable
from biograde.autograder.answers.plain import to_plain

MERGES, MATRICES = Merges(tuple("ABCD")), MergedMatrices(4, 2)
START = [[0, 1, 1, 1.1], [1, 0, 0.7, 1], [1, 0.7, 0, 0.5], [1.1, 1, 0.5, 0]]
FIRST = np.array([[0, 1, 1.05], [1, 0, 0.85], [1.05, 0.85, 0]])
SECOND = np.array([[0, 31 / 30], [31 / 30, 0]])


def credit(kind, given, expected):
    return kind.credit(kind.read(to_plain(given)), kind.read(to_plain(expected)))


@pytest.mark.parametrize(
    "given",
    [
        [{"D", "C"}, {"B", "C", "D"}, set("ABCD")],
        ["CD", "bcd"],
        [("C", "D"), ("B", "CD"), ("A", "BCD")],
        [("C", "D", 0.5), ("B", ("C", "D"), 0.85)],
        ["(C,D)", "(B,(C,D))", "A + B+C+D"],
        "C+D; B+C+D",
        "1: C D\n2: B C D",
    ],
)
def test_merges_in_any_spelling(given):
    assert credit(MERGES, given, ["CD", "BCD", "ABCD"]) == 1


def test_the_last_merge_earns_nothing():
    assert credit(MERGES, ["AB", "CD"], ["CD", "BCD"]) == 0
    assert credit(MERGES, ["CD", "ACD"], ["CD", "BCD"]) == 0.5


def test_long_names_may_be_joined():
    kind = Merges(("Homo sapiens", "Pan", "Mus"))
    assert kind.read([["pan", "Homo_sapiens"], "Mus+Pan+Homo_sapiens"])[0] == [
        "Homo sapiens",
        "Pan",
    ]


@pytest.mark.parametrize(
    ("kind", "given", "message"),
    [
        (MERGES, ["CD"], "Expected 3 merges"),
        (MERGES, ["CD", "BC", "ABCD"], "Merge 2 must name all"),
        (MERGES, ["BCD", "ABCD"], "Merge 1 must name all"),
        (MERGES, [[2, 3], [1, 2, 3]], "Merge 1 must name all"),
        (MERGES, ["CX", "BCD"], "not one of the taxa"),
        (MATRICES, [FIRST], "Expected 2 matrices"),
        (MATRICES, [START, FIRST], "Matrix 1 must be symmetric, and of 3 clusters"),
        (MATRICES, [FIRST, [[0, 1], [2, 0]]], "Matrix 2 must be symmetric"),
        (MATRICES, 3, "Expected a list"),
    ],
)
def test_a_wrong_form_is_explained(kind, given, message):
    with pytest.raises(Unreadable, match=message):
        kind.read(to_plain(given))


@pytest.mark.parametrize(
    "given",
    [
        [FIRST[::-1, ::-1], SECOND.round(3)],
        [np.tril(FIRST), np.triu(SECOND)],
        [[[0], [1, 0], [1.05, 0.85, 0]], [[], [1.033]]],
        [FIRST + np.diag([np.inf] * 3), SECOND + np.diag([np.nan] * 2)],
        [pd.DataFrame(FIRST, ["A", "B", "CD"], ["A", "B", "CD"]), pd.DataFrame(SECOND)],
        [{("A", "B"): 1, ("A", "CD"): 1.05, ("B", "CD"): 0.85}, {("A", "BCD"): 1.0333}],
        [START, FIRST, SECOND, [[0]]],
        [FIRST, SECOND, [[0]]],
        [START, FIRST, SECOND],
        "1, 1.05, 0.85\n1.033",
        MATRICES.show([[0.85, 1, 1.05], [1.033]]),
    ],
)
def test_matrices_in_any_layout(given):
    assert credit(MATRICES, given, [FIRST, SECOND]) == 1


def test_a_matrix_is_right_only_as_a_whole():
    for first in ([1, 1.05], [1, 1.05, 0.851], [1, 1, 1], []):
        assert credit(MATRICES, [first, SECOND], [FIRST, SECOND]) == 0.5
    assert "at matrix 2" in MATRICES.differences([[1.0], [2.0]], [[1.0], [3.0]])
