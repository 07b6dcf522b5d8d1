"""A file beside the notebook is found under the path that it had on the student's machine."""

import pytest
from support.sandboxes import job

from biograde.autograder.sandbox.protocol import Read, Run


def run(runner, source):
    steps = "import numpy as np, os, pathlib, pandas as pd", Run(2, source), Read("x")
    return runner.run(job(*steps, files={"n.csv": b"1\n2\n4"}))


@pytest.mark.parametrize(
    "source",
    [
        "x = sum(map(int, open('/content/drive/n.csv')))",
        r"x = pd.read_csv(r'C:\Users\me\n.csv', header=None)[0].sum()",
        "x = np.loadtxt(os.path.join('..', 'data', 'n.csv')).sum()",
        "x = sum(map(int, (pathlib.Path.home() / 'Downloads/n.csv').read_text().split()))",
        "get_ipython()\nx = sum(map(int, open('/content/n.csv')))",
    ],
)
def test_it_is_read_and_the_student_is_told(confined, source):
    outcome = run(confined, source)
    assert outcome.failures == [] and outcome.values == {"x": [7]}
    assert [each.kind for each in outcome.departures] == ["other folder"]


@pytest.mark.parametrize(
    "source",
    ["open('/content/n.csv', 'w')", "open('/content/m.csv')", "os.remove('n.csv'); open('n.csv')"],
)
def test_all_else_fails_as_it_would(confined, source):
    outcome = run(confined, source)
    assert outcome.failures[0].message.startswith("FileNotFoundError") and not outcome.departures
