"""What Python, IPython, numpy and pandas really print is read as the value that was printed."""

import collections
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.lib.pretty import pretty

from biograde import Matrix, Number, Vector
from biograde.autograder.answers.kind import Unreadable
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.answers.printed import from_printed

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
Pair = collections.namedtuple("Pair", "score row")


def same(a, b):
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return a == (pytest.approx(b, rel=1e-5, abs=1e-6) if type(b) is float else b)


def assert_read(value, text):
    for pasted in (text, text.strip().replace("\n", "\r\n"), f"Out[3]:\n{text}\n"):
        assert same(from_printed(pasted), to_plain(value)), text


keys = st.text(max_size=4) | st.integers(-9, 99) | st.tuples(st.sampled_from("AB"), st.integers())
scalars = st.one_of(
    st.none(),
    st.booleans().map(np.bool_),
    st.integers(-(10**9), 10**9).map(np.int64),
    st.floats(),
    st.floats().map(np.float64),
    st.text("AC'\" \\.\n", max_size=5).map(np.str_),
    st.fractions(-9, 9, max_denominator=99),
    keys,
)


def containers(inner):
    dicts = st.dictionaries(keys, inner, max_size=4)
    return st.one_of(
        st.lists(inner, max_size=4),
        st.tuples(inner),
        st.builds(Pair, inner, inner),
        st.sets(st.integers(), max_size=4),
        st.frozensets(st.text(max_size=2), max_size=4),
        st.lists(keys).map(collections.Counter),
        dicts,
        dicts.map(collections.OrderedDict),
        dicts.map(lambda d: collections.defaultdict(int, d)),
        dicts.map(lambda d: collections.defaultdict(lambda: 0, d)),
    )


@seeded
@given(containers(st.recursive(scalars, containers, max_leaves=6)))
def test_python_values(value):
    assert_read(value, repr(value))
    assert_read(value, pretty(value, max_width=30))


@pytest.mark.parametrize(
    "value",
    [np.float64(0.19), np.True_, "ACGT", Fraction(1, 3), Decimal("0.1"), Seq("AC"), range(2, 5)],
)
def test_single_values(value):
    assert_read(value, repr(value))


def random_column(rng, shape):
    numbers = rng.normal(size=shape) * 10.0 ** rng.integers(-9, 9)
    words = rng.choice(["A", "tumour", "Homo sapiens"], shape)
    choices = [numbers, abs(numbers), numbers > 0, rng.integers(-9, 999, shape, np.int32), words]
    return choices[rng.integers(5)]


def test_arrays():
    rng = np.random.default_rng(0)
    for _ in range(200):
        array = random_column(rng, rng.integers(1, 10, rng.integers(1, 4)))
        assert_read(array, str(array))
        assert_read(array, repr(array))


def random_index(rng, size):
    names = ["A", "B", "g10", "Homo sapiens", "Pan", "TP53", "x_y"]
    pairs = pd.MultiIndex.from_product([["A", "Bb", "C"], ["x", "y", "zz"]])[:size]
    choices = [range(size), rng.permutation(size), rng.permutation(names)[:size], pairs]
    chosen = choices[rng.integers(4)]
    return chosen if chosen is pairs else pd.Index(chosen, name=rng.choice([None, "gene"]))


def test_series_and_frames():
    rng = np.random.default_rng(0)
    for _ in range(200):
        size = rng.integers(2, 8)
        index = random_index(rng, size)
        series = pd.Series(random_column(rng, size), index, name=rng.choice([None, "p"]))
        assert_read(series, repr(series))
        names = [range(12), ["p", "log fold", "A", "significant", *"CGTUVWXY"]][rng.integers(2)]
        columns = {name: random_column(rng, size) for name in names[: rng.integers(1, 13)]}
        frame = pd.DataFrame(columns, index)
        with pd.option_context("display.max_columns", 20, "display.width", 80):  # as in Jupyter
            assert_read(frame, repr(frame))
        if index.nlevels == 1 and index.name is None and len(columns) > 1:
            assert_read(frame, frame.to_csv(sep="\t"))


def test_a_cross_table():
    frame = pd.crosstab(pd.Series(list("AACG"), name="base"), pd.Series(list("xyxx"), name="site"))
    assert_read(frame, repr(frame))


@pytest.mark.parametrize(
    "text",
    [
        *(show(np.ones(shape)) for show in (str, repr) for shape in (2000, (40, 40), (400, 3))),
        repr(pd.Series(range(99))),
        repr(pd.Index([f"G{n}" for n in range(200)], name="gene")),
        repr(pd.array([f"G{n}" for n in range(200)])),
        repr(pd.DataFrame(np.ones((99, 2)))),
        repr(pd.DataFrame(np.ones((2, 99)))),
        repr(pd.DataFrame({"read": ["A" * 99, "C"]})),
        repr(Seq("A" * 99)),
        pretty(list(range(2000))),
    ],
    ids=lambda text: text[:12],
)
def test_output_that_is_cut_short_says_so(text):
    for kind in (Vector(Number()), Matrix(Number(), 40, 40)):
        with pytest.raises(Unreadable, match="cut short"):
            kind.read(from_printed(text))


@pytest.mark.parametrize(
    "text",
    [
        *("", "0.19", "0110", "True", "1, 2", "A: 1, B: 2", "[1/2, 1/4]", "[0,5 0,3]", "[1-2]"),
        *("(x+y-z)/2", "exp(2)", "((A:1,B:1):1,C:2);", "((...))", "(...)..", "((...)(...))", "..."),
        *("1 2\n3 4", "1 2\n10 20\n30 40", "A 1 2\nC 3 4", "A 1 2\nC 10 20", "1\t2\n3\t4"),
        *("AC-GT\nACCGT", "{'A': 1, 'A': 2}", "__import__('os').getpid()", "[" * 9999),
    ],
    ids=lambda text: text[:20],
)
def test_other_text_is_unchanged(text):
    assert from_printed(text) == text


def test_no_text_raises():
    rng = random.Random(0)
    pieces = [*"[](){},:=' \n\t-\\", "1", "...", "A", "array(", "Fraction(", "range(", "dtype: x"]
    for _ in range(5000):
        value = from_printed("".join(rng.choices(pieces, k=rng.randint(1, 12))))
        assert to_plain(value) == value


@pytest.mark.parametrize("items", [["M03936", "X69045"], [3, 11], [0.5, 0.25]])
def test_an_array_of_pandas(items):
    assert from_printed(repr(pd.array(items))) == items
