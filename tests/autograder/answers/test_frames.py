"""DataFrames, and the labels of vectors and matrices."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.answers import credit, differences, read, seeded, short_of_full

from biograde import Choice, DataFrame, Matrix, Number, Vector, YesNo
from biograde.autograder.answers.kind import Unreadable
from biograde.autograder.answers.printed import from_printed

THREE = Number(places=3)
COLUMNS = {"change": THREE, "p": Number(figures=3), "n": Number()}
COLUMNS |= {"found": YesNo(), "way": Choice(("up", "down"))}
seeds = given(st.integers(0, 10**6))
few = settings(seeded, max_examples=8)


def results(seed, genes=12):
    rng = np.random.default_rng(seed)
    change, p = rng.normal(size=genes), rng.random(genes) ** 9
    cells = {"change": change, "p": p, "n": rng.permutation(genes), "found": p < np.median(p)}
    cells["way"] = np.where(change > np.median(change), "up", "down")
    return pd.DataFrame(cells, pd.Index([f"g{n}" for n in range(genes)], name="gene"))


@few
@seeds
@pytest.mark.parametrize("labelled", [True, False])
def test_frames(labelled, seed):
    table = results(seed)
    kind = DataFrame(COLUMNS, rows=tuple(table.index) if labelled else None, key="gene")
    flat = table.reset_index()
    right = [
        *(table.sort_values("p"), table.iloc[:, ::-1], table.T, table.round({"change": 3})),
        *(
            flat,
            flat.sort_values("p"),
            flat.sort_values("p", ignore_index=True),
            flat.iloc[:, ::-1],
        ),
        *(flat.rename(columns={"gene": "id", "p": "P"}), table.assign(note="x", np=1.0)),
        *(
            flat.assign(note="x").iloc[:, ::-1].rename(columns={"gene": "id"}),
            table.itertuples(name=None),
        ),
        *(flat.to_dict("records"), flat.to_dict("list"), table.to_dict(), table.to_dict("index")),
        *(from_printed(kind.show(read(kind, table))), table.rename(index=str.upper)),
    ]
    if labelled:
        right += [table.to_numpy(), table.reset_index(drop=True).sort_values("p")]
    assert short_of_full(kind, right, table) == []
    damaged = [table[1:], table.drop(columns="n"), table.rename(index={"g3": "x"})]
    damaged += [
        pd.concat([table, table[:1].rename(index={"g0": "x"})]),
        pd.concat([flat, flat[:1]]),
    ]
    damaged += [table.assign(**{name: np.roll(table[name], 1)}) for name in ("change", "p", "n")]
    damaged += [table.assign(found=~table.found), table.assign(p=table.p.mask(table.n == 0))]
    assert [n for n, answer in enumerate(damaged) if credit(kind, answer, table) == 1] == []
    assert credit(kind, table.drop(columns="n"), table) == 0.8
    assert "no column n " in kind.flaw(read(kind, table.drop(columns="n")))
    assert credit(kind, table.assign(change=0, p=1, n=-1, found=False, way="up"), table) == 0


def test_thousands_of_rows():
    table = results(0, 5000)
    kind = DataFrame(COLUMNS, rows=tuple(table.index))
    wanted = read(kind, table)
    table.loc["g77", "change"] += 1
    given = read(kind, table.reset_index().sort_values("p"))
    assert kind.credit(given, wanted) == 0.99
    assert kind.differences(given, wanted) == "change is wrong in 1 of 5,000 rows: g77."
    assert len(kind.show(given)) + len(kind.describe()) < 1500


def test_labels_that_are_numbers_and_cells_that_are_empty():
    table = pd.DataFrame({"id": [2, 0, 1], "p": [0.5, np.nan, 0.25]})
    for rows in (None, ("2", "0", "1")):
        kind = DataFrame({"p": THREE}, rows, key="id", gaps=True)
        right = [
            table[::-1],
            table.set_index("id"),
            table.set_index("id").p,
            table.convert_dtypes(),
        ]
        assert short_of_full(kind, right, table) == []
        assert not kind.flaw(read(kind, table))
        assert credit(kind, table.fillna(1), table) == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (3, "Expected a DataFrame"),
        ([{"q": 1}], "none of the columns p"),
        ([{"p": 1}, {"p": 2}], "which row is which"),
        ([{"gene": "a", "p": 1}] * 2, "more than one row for a"),
    ],
)
def test_what_is_no_frame(value, said):
    with pytest.raises(Unreadable, match=said):
        DataFrame({"p": THREE}, key="gene").read(value)


@few
@seeds
def test_vectors_and_matrices_take_their_labels_from_a_column(seed):
    table = results(seed)[["change", "p"]]
    flat, genes = table.reset_index().sort_values("p"), tuple(table.index)
    right = [flat, flat.reset_index(drop=True), flat.iloc[:, ::-1], flat.to_numpy()]
    assert short_of_full(Matrix(THREE, genes, 2), right, table) == [2]
    assert (
        short_of_full(Matrix(THREE, genes, ("change", "p")), [*right, flat.to_dict("list")], table)
        == []
    )
    pairs = flat[["gene", "change"]]
    right = [pairs, pairs.reset_index(drop=True), pairs.iloc[:, ::-1], pairs.to_numpy()]
    assert short_of_full(Vector(THREE, genes), right, table.change) == []
    assert credit(Vector(THREE, genes), pairs.assign(gene=genes[::-1]), table.change) < 1


@few
@given(st.text("ACGT", min_size=2, max_size=6), st.text("ACGT", min_size=2, max_size=6))
@pytest.mark.parametrize("border", ["-", ""])
def test_labels_that_repeat(border, a, b):
    rows, columns = [border, *a], [border, *b]
    kind = Matrix(Number(), rows, columns)
    cells = np.arange(len(rows) * len(columns)).reshape(len(rows), -1)
    table = pd.DataFrame(cells, rows, columns)
    right = [cells.tolist(), table, pd.DataFrame(cells), table.reset_index(drop=True)]
    right += [[[row, *line] for row, line in zip(rows, cells, strict=True)]]
    assert short_of_full(kind, [*right, kind.show(read(kind, cells))], cells) == []
    for place in np.ndindex(cells.shape):
        damaged = cells.copy()
        damaged[place] = 999
        assert credit(kind, damaged, cells) == pytest.approx(1 - 1 / cells.size)


def test_the_border_may_be_left_blank():
    table = pd.DataFrame([[0, -1], [-1, 1]], ["", "A"], [" ", "A"])
    assert credit(Matrix(Number(), "-A", "-A"), table, table.to_numpy()) == 1


def test_a_vector_whose_labels_repeat():
    kind, values = Vector(Number(), labels="GATTACA"), [1, 2, 3, 4, 5, 6, 7]
    pairs = list(zip("GATTACA", values, strict=True))
    assert short_of_full(kind, [pairs, pd.Series(values, list("GATTACA"))], values) == []
    wrong = [1, 9, 3, 4, 5, 6, 7]
    assert credit(kind, wrong, values) == pytest.approx(6 / 7)
    assert differences(kind, wrong, values) == "Wrong in 1 of 7 entries, counting from 1: 2 (A)."
    with pytest.raises(Unreadable, match="labels repeat"):
        kind.read(dict(pairs))


def test_a_square_dict_of_columns_is_not_taken_for_rows():
    kind = Matrix(Number(), 2, ("x", "y"))
    assert credit(kind, {"y": [2, 4], "x": [1, 3]}, [[1, 2], [3, 4]]) == 1


def test_infinite_borders():
    kind, cells = Matrix(Number(infinite=True), 2, 2), [[0, -np.inf], [-np.inf, 3]]
    assert short_of_full(kind, [np.array(cells), "0 -inf\n-inf 3"], cells) == []
    assert credit(kind, [[0, np.inf], [-1e9, 3]], cells) == 0.5


@pytest.mark.parametrize("cluster", ["AB", ("A", "B"), frozenset("AB"), "(A,B)", "new", 5])
@pytest.mark.parametrize("others", ["C", "CDE"])
def test_distances_keyed_by_cluster_and_taxon(cluster, others):
    kind = Vector(THREE, labels="AB" + others, subset=True)
    wanted = {taxon: 1.5 + n for n, taxon in enumerate(others)}
    right = [
        {(cluster, t): d for t, d in wanted.items()},
        {f"{cluster}-{t}": d for t, d in wanted.items()},
    ]
    right += [{(t, cluster): d for t, d in wanted.items()}, {cluster: wanted}]
    assert short_of_full(kind, right, wanted) == []
    assert credit(kind, {(cluster, t): d + 1 for t, d in wanted.items()}, wanted) == 0


@pytest.mark.parametrize(
    ("kind", "text", "number"),
    [
        *((Number(), text, 1200) for text in ("1,200", "1 200", "1'200", "1_200", "n = 1,200")),
        *((Number(), text, -1234567) for text in ("-1,234,567", "-1.234.567")),
        *((Number(places=1), text, 1200.5) for text in ("1,200.5", "1.200,5", "1200,5")),
        (THREE, "1,200", 1.2),
        (Number(figures=3), "0,125", 0.125),
    ],
)
def test_thousands(kind, text, number):
    assert kind.read(text) == number


def test_a_comma_that_could_mean_either():
    with pytest.raises(Unreadable, match=r"1200 or 1\.200"):
        Number(figures=3).read("1,200")
    with pytest.raises(Unreadable, match="comma"):
        Number().read([1, 200])
