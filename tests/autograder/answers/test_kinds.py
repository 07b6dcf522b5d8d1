"""Any spelling of a right answer passes, a perturbed one fails, none raises."""

import collections
import decimal
import fractions
import io
import itertools
import random

import numpy as np
import pandas as pd
import pytest
import sympy
from Bio import Phylo
from hypothesis import given, settings
from hypothesis import strategies as st

from biograde import (
    Choice,
    DataFrame,
    Dict,
    Formula,
    Graph,
    Letters,
    Matrix,
    Number,
    Positions,
    Record,
    Set,
    Text,
    Tree,
    Vector,
    YesNo,
)
from biograde.autograder.answers.kind import Unreadable
from biograde.autograder.answers.plain import to_plain

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
THREE = Number(places=3)
ALLELES = Vector(THREE, labels=("A", "B", "O"))
XYZ = Formula(("x", "y", "z"))
TAXA = ("A", "B", "C", "Homo sapiens")
KINDS = [
    (THREE, 0.5),
    (Number(), 3),
    (Number(figures=3), 1e-9),
    (XYZ, "x+y"),
    (YesNo(), True),
    (Choice(("normal", "tumour")), "normal"),
    (Set(("A", "B", "C"), size=2), ["A", "B"]),
    (Positions(), [1, 2]),
    (Letters(), "ACGT"),
    (ALLELES, [0.1, 0.2, 0.7]),
    (Vector(THREE, size=2, any_order=True), [1, 2]),
    (Vector(THREE, labels=("A", "B"), subset=True), {"A": 1}),
    (Vector(XYZ, labels=("A", "B")), ["x", "y"]),
    (Matrix(THREE, ("A", "B"), 3), [[1, 2, 3], [4, 5, 6]]),
    (Matrix(THREE, 2, ("A", "B", "C")), [[1, 2, 3], [4, 5, 6]]),
    (Tree(("A", "B", "C")), "((A:1,B:1):1,C:2);"),
    (Tree(("A", "B", "C"), rooted=False), "(A:1,B:1,C:3);"),
    (Text(), "abc"),
    (Set(), ["AC", 4]),
    (Set(of=Vector(Number(), size=2)), [[1, 2]]),
    (Dict(Number()), {"A": 1, "B": 2}),
    (Dict(Set("ABC")), {"A": "AB"}),
    (Record({"A": Number(), "B": Text()}), [1, "x"]),
    (Vector(Vector(THREE), labels=("A", "B")), [[1], [2]]),
    (Matrix(Number(infinite=True), "AAB", "AB"), [[1, 2], [3, 4], [5, 6]]),
    (DataFrame({"A": THREE, "B": YesNo()}), {"x": [1, True]}),
    (DataFrame({"a": THREE}, rows=("A", "B"), gaps=True), [1, 2]),
    (Graph(repeats=True), [["A", "B"]]),
    (Graph(directed=False, weights=THREE), [["A", "B", 1]]),
]


def credit(kind, answer, expected):
    try:
        return kind.credit(kind.read(to_plain(answer)), kind.read(to_plain(expected)))
    except Unreadable:
        return 0


@seeded
@given(st.floats(-1e4, 1e4))
def test_numbers(x):
    right = [
        *(x, round(x, 3), np.float64(x), np.array(x), np.array([[x]]), pd.Series([x]), [x]),
        *(decimal.Decimal(x), fractions.Fraction(x), sympy.Float(x), f" {x:.3f} ", f"{x:.9e}"),
        *(f"{x:.3f}".replace(".", ",").replace("-", "−"), f"{x * 100:.2f}%", f"p = {x:.4f}"),
        f"{x * 1000:.2f} x 10^-3",
    ]
    assert [spelling for spelling in right if credit(THREE, spelling, x) < 1] == []
    wrong = [
        x + 0.0012,
        x - 0.0012,
        f"{x} {abs(x)}",
        [x, x],
        None,
        True,
        float("nan"),
        float("inf"),
    ]
    assert [spelling for spelling in wrong if credit(THREE, spelling, x)] == []


@seeded
@given(st.floats(1e-200, 1e200))
def test_significant_figures(x):
    assert credit(Number(figures=3), float(f"{x:.3g}"), x) == 1
    assert credit(Number(figures=3), x * 1.011, x) == credit(Number(figures=3), 0, x) == 0


@pytest.mark.parametrize(
    "text",
    [
        *("(x+y-z)/2", "0.5*(y - z + x)", "x/2+y/2-z/2", "1/2(x+y-z)", "½(x + y − z)", ".5[x+y-z]"),
        *(r"$\frac{x+y-z}{2}$", r"\frac12 \left(x+y-z\right)", "a = (X+Y-Z)/2", "0,5x+0,5y-0,5z"),
        *("(x+y-z)*2**-1", "(x²-z²)/(2(x+z)) + y/2", "-(z-x-y)÷2", "sqrt(xx)/2+(y-z)/2"),
        sympy.sympify("(x+y-z)/2"),
    ],
)
def test_formula_spellings(text):
    assert credit(XYZ, text, "(x+y-z)/2") == 1
    assert credit(XYZ, text, "(x+z-y)/2") == 0


expressions = st.recursive(
    st.sampled_from(["x", "y", "z", "2", "3"]),
    lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(lambda t: f"({' '.join(t)})"),
    max_leaves=7,
)


@seeded
@given(expressions)
def test_formulas_agree_with_sympy(text):
    expanded = sympy.expand(sympy.sympify(text))
    assert credit(XYZ, expanded, text) == credit(XYZ, sympy.latex(expanded), text) == 1
    assert credit(XYZ, f"{text} + x/50", text) == 0


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "9" * 400,
        "(" * 200 + "x",
        "x+" * 10**4,
        "__import__('os').getpid()",
        "1/0",
        "-" * 400,
    ],
)
def test_formulas_that_would_cost_too_much_are_refused(text):
    with pytest.raises(Unreadable):
        XYZ.read(text)


@seeded
@given(st.lists(st.floats(0, 1), min_size=3, max_size=3))
def test_labelled_vectors(values):
    a, b, o = values
    named = {"O": o, "A": a, "B": b}
    right = [
        *(values, tuple(values), np.array(values), np.array([values]), np.array([values]).T),
        *(named, pd.Series(named), pd.Series(values), pd.DataFrame([named]), list(named.items())),
        *(pd.Series(named).to_frame(), collections.namedtuple("F", "O A B")(o, a, b)),
        *({"p(A)": a, "pB": b, "o": o}, f"A: {a}, B: {b}, O: {o}", f"[{a} {b} {o}]"),
    ]
    assert [spelling for spelling in right if credit(ALLELES, spelling, values) < 1] == []
    assert credit(ALLELES, named | {"B": b + 0.002}, values) == pytest.approx(2 / 3)
    assert credit(ALLELES, {"A": a, "B": float("nan"), "O": ...}, values) == pytest.approx(1 / 3)
    assert credit(ALLELES, [*values, 0], values) == 0


@seeded
@given(st.integers(0, 10**6))
def test_matrices(seed):
    kind, values = Matrix(THREE, tuple("ACGT"), 6), np.random.default_rng(seed).random((4, 6))
    table = pd.DataFrame(values, index=list("ACGT"), columns=range(1, 7))
    right = [
        values,
        values.tolist(),
        table,
        table.T,
        table.iloc[::-1],
        dict(zip("acgt", values, strict=True)),
    ]
    right += [
        kind.show(kind.read(values.tolist())),
        str(values.tolist()),
        table.to_csv(sep=" ", header=False),
    ]
    right += [str(dict(zip("ACGT", values.tolist(), strict=True))), np.array2string(values, 999)]
    assert [credit(kind, spelling, values) for spelling in right] == [1] * len(right)
    assert credit(kind, values.T, values) == 0.5
    assert credit(kind, values + np.eye(4, 6), values) == pytest.approx(20 / 24)


@seeded
@given(st.permutations(["U1", "X22", "Z3"]))
def test_sets(names):
    kind = Set(("U1", "X22", "Z3", "L4", "M5"), size=3)
    right = [names, set(names), np.array(names), pd.Index(names), pd.Series([1, 2, 3], names)]
    right += [
        ", ".join(names).lower(),
        pd.Series(names, [7, 2, 5]),
        [(name, 1.5) for name in names],
    ]
    assert [credit(kind, spelling, sorted(names)) for spelling in right] == [1] * len(right)
    assert credit(kind, [*names[:2], "L4"], names) == pytest.approx(2 / 3)
    assert credit(kind, kind.among, names) == 0


@pytest.mark.parametrize(
    ("truth", "spellings"),
    [
        (True, [True, np.True_, sympy.true, 1, "Yes", " true.", "yes, it is", np.array([True])]),
        (False, [False, np.False_, 0, "NO", "False", "No: the sums differ"]),
    ],
)
def test_yes_and_no(truth, spellings):
    assert all(credit(YesNo(), spelling, truth) == 1 for spelling in spellings)
    assert not any(credit(YesNo(), spelling, not truth) for spelling in spellings)
    assert not any(
        credit(YesNo(), vague, truth) for vague in ["no idea", "", [], 0.5, [True, False]]
    )


def test_guessing_classes_earns_nothing():
    kind = Vector(Choice(("normal", "tumour")), size=4)
    assert credit(kind, ["normal"] * 4, ["normal", "tumour"] * 2) == 0
    assert credit(kind, ["Normal", "TUMOUR", "normal", "normal"], ["normal", "tumour"] * 2) == 0.5


def test_letters():
    assert credit(Letters(), list("acgt"), "ACGT") == credit(Letters(), "AC GT\n", "ACGT") == 1
    assert credit(Letters(), "ACGA", "ACGT") == 0


def random_tree(rng):
    nodes = list(TAXA)
    while len(nodes) > 1:
        rng.shuffle(nodes)
        nodes.append([(nodes.pop(), rng.uniform(0.1, 9)) for _ in range(2)])
    return nodes[0]


def spell(tree, rng=None, stretch=0.0):
    if isinstance(tree, str):
        return (
            rng.choice([f"'{tree}'", tree.replace(" ", "_"), tree.lower()]) if rng else f"'{tree}'"
        )
    branches = [
        f"{spell(child, rng)}:{length + stretch:{rng.choice(['.3f', '.6e']) if rng else ''}}"
        for child, length in (rng.sample(tree, 2) if rng else tree)
    ]
    if rng is None:
        return f"({','.join(branches)})"
    return f"({rng.choice([',', ' , ', ',[note]']).join(branches)}){rng.choice(['', 'Inner1'])}"


@seeded
@given(st.integers(0, 10**6))
def test_trees(seed):
    rng, kind = random.Random(seed), Tree(TAXA)
    tree = random_tree(rng)
    text = spell(tree) + ";"
    assert credit(kind, spell(tree, rng) + rng.choice(["", ";", ":0.0;\n"]), text) == 1
    assert credit(kind, Phylo.read(io.StringIO(text), "newick"), text) == 1
    assert 0.5 < credit(kind, spell(tree, rng, stretch=0.003), text) < 1
    assert credit(kind, spell(random_tree(rng)), text) < 1


def test_a_tree_without_lengths_earns_half_and_the_root_matters():
    kind, tree = Tree(tuple("ABC")), "((A:1,B:1):1,C:2);"
    assert credit(kind, (("B", "A"), "C"), tree) == 0.5
    assert credit(kind, "(A:0.5,(B:1,C:3):0.5);", tree) < 0.5
    assert credit(Tree(tuple("ABC"), rooted=False), "(A:0.5,(B:1,C:3):0.5);", tree) == 1
    assert credit(kind, "(" * 10**4 + tree[:-1] + ")" * 10**4, tree) == 1


fragments = st.lists(
    st.sampled_from([*"ABCxyz019.,:;()[]{}'\"=+-*/^% e\n²½\\", "transposed", "1e999"])
)
anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | fragments.map("".join),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["A", "B", "a", "0", "1", "²", "transposed", "<opaque>"]), inner
        )
    ),
    max_leaves=12,
)


@settings(seeded, max_examples=400)
@given(anything)
def test_no_value_raises(value):
    for kind, expected in KINDS:
        try:
            read = kind.read(to_plain(value))
        except Unreadable:
            continue
        assert 0 <= kind.credit(read, kind.read(expected)) <= 1
        assert isinstance(kind.show(kind.rounded(read)) + kind.flaw(read), str)
        assert isinstance(kind.differences(read, kind.read(expected)), str)


def test_odd_objects_earn_nothing():
    class Agreeable(float):
        __hash__ = None

        def __eq__(self, other):
            return True

    looped = []
    looped.append(looped)
    endless = itertools.count(5)
    for value in (Agreeable(77), object(), looped, np.zeros(10**6), endless, "x" * 10**6):
        plain = to_plain(value)
        assert not any(credit(kind, plain, expected) for kind, expected in KINDS)


def test_a_transposed_matrix_is_shown_as_it_was_given():
    for rows in 2, ("A", "B"):
        kind = Matrix(Number(places=0), rows=rows, columns=3)
        assert kind.show(kind.read([[1, 4], [2, 5], [3, 6]])) == "[1, 4]\n[2, 5]\n[3, 6]"


@pytest.mark.parametrize("taxon", ["S. enterica (LT2)", "O157:H7", "Smith's, 2"])
def test_a_known_taxon_needs_no_quotes(taxon):
    kind, quoted = Tree([taxon, "B", "C"]), "'" + taxon.replace("'", "''") + "'"
    right = kind.read(f"(({quoted}:1,B:1):2,C:3);")
    for written in (taxon, taxon.upper().replace(" ", "_")):
        assert kind.credit(kind.read(f"(C:3, (B:1, {written}:1):2);"), right) == 1
