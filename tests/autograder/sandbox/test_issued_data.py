"""Changed values of the issued data are put back. All else in a data cell is the student's own."""

import pickle

import numpy as np
import pandas as pd
import pytest
from support.sandboxes import job

from biograde.autograder.sandbox.protocol import Bind, Issued, Read, Run

M, OTHER = "[[0, 2], [3, 0], [4, 5]]", "[[0, 9], [3, 0], [4, 5]]"
TABLE = "pd.DataFrame({'a': [1, 2], 'b': [3, 4]})"
WRITTEN = {"m": f"np.array({M})", "n": "{'A': 1, 'B': 2}", "s": "'ACGT'", "k": "3", "t": TABLE}
ISSUED = {name: eval(source, {"np": np, "pd": pd}) for name, source in WRITTEN.items()}
WRITTEN |= {"f": "pd.read_csv('f.csv')", "path": "'f.csv'"}
ISSUED |= {"f": pd.DataFrame({"v": [1, 2]}), "path": "f.csv"}


def run(runner, source, expression):
    issued = Issued(pickle.dumps(ISSUED), "\n".join(map(" = ".join, WRITTEN.items())))
    steps = Bind(issued.values), "import numpy as np, pandas as pd", Run(2, source, issued)
    steps += Run(3, f"x = {expression}"), Read("x")
    outcome = runner.run(job(*steps, files={"f.csv": b"v\n1\n2"}))
    assert outcome.failures == []
    return outcome.values["x"][0], [(each.kind, each.name) for each in outcome.departures]


@pytest.mark.parametrize(
    ("source", "expression"),
    [
        (f"m = pd.DataFrame({M}, index=list('abc'))", "m.loc['c', 1] == 5"),
        (f"m = np.array({M})\ndf = pd.DataFrame(m)\nm = df", "m.iloc[2, 1] == 5"),
        (f"m = np.array({M}).T / 2", "m[1, 2] == 2.5"),
        (f"m = np.array({M})\nhalf = m / 2\nm = half", "m[2, 1] == 2.5"),
        (f"rows = {M}\nm = tuple(rows)", "type(m) is tuple"),
        (f"m = np.array({M})\nkept = m\nm = []", "m == []"),
        (f"m = np.array({M})\nm[0, 0] = 99", "m[0, 0] == 99"),
        ("m = pd.DataFrame({'p': [0, 3, 4], 'q': [2, 0, 5]})", "m.q[2] == 5"),
        ("n = pd.Series([1, 2], index=['A', 'B'])", "n.sum() == 3"),
        ("n = dict(B=2, A=1)", "list(n) == ['B', 'A']"),
        ("n = iter([1, 2])", "list(n) == [1, 2]"),
        ("n = [1, 2]", "n == [1, 2]"),
        ("s = list('ACGT')", "s == ['A', 'C', 'G', 'T']"),
        ("k = 2 + 1.0", "type(k) is float"),
        ("k = 3\nk += 1", "k == 4"),
        (f"rows = {M}\nm = np.array(rows) + 1", "m[0, 0] == 1"),
        (f"t = {TABLE}.set_index('a') * 2", "t.b[2] == 8"),
        ("f = pd.read_csv('f.csv').tail(1)", "len(f) == 1"),
        ("import os\npath = os.path.abspath('f.csv')", "path[0] == '/'"),
    ],
)
def test_own_work_stands(confined, source, expression):
    assert run(confined, source, expression) == (True, [])


@pytest.mark.parametrize(
    ("source", "expression", "name"),
    [
        (f"m = np.array({OTHER})\ntotal = m.sum()", "total == 14", "m"),
        (f"m = pd.DataFrame({OTHER}, index=list('abc')).T", "m.a[1] == 2", "m"),
        (f"m = np.array({M})\nprint(m)\nm = np.array({OTHER})", "m[0, 1] == 2", "m"),
        ("m = np.array([[0, 2]])", "m.shape == (3, 2)", "m"),
        (f"rows = {OTHER}\nm = np.array(rows)", "m[0, 1] == 2", "m"),
        ("m = np.ones((3, 2))", "m[0, 1] == 2", "m"),
        ("n = {'A': 2, 'B': 1}", "n['A'] == 1", "n"),
        ("n: dict = dict(A=1, B=7)", "n['B'] == 2", "n"),
        ("s = 'acct'.upper()", "s == 'ACGT'", "s"),
        ("k, other = 5, 6", "(k, other) == (3, 6)", "k"),
        (f"t = {TABLE.replace('4', '9')}.set_index('a')", "t.b[2] == 4", "t"),
        ("path = 'C:/Users/me/' + 'f.csv'", "path == 'f.csv'", "path"),
        ("%%time\nk = 2 + 2", "k == 3", "k"),
    ],
)
def test_changed_values_are_put_back_before_the_next_line(confined, source, expression, name):
    assert run(confined, source, expression) == (True, [("changed data", name)])


def test_data_that_cannot_be_loaded_is_given(confined):
    source = "m = pd.read_csv('at home.csv')\ntotal = m.sum()"
    assert run(confined, source, "total") == (14, [("unread data", "m")])
