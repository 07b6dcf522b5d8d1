"""An answer that comes from a barred routine is told from one that was only checked against it."""

import pytest
from msgspec.structs import replace
from support.sandboxes import job

from biograde.autograder.sandbox.protocol import Read

BARRED = (
    "numpy.median",
    "numpy.sort",
    "builtins.sorted",
    "heapq.nsmallest",
    "difflib.SequenceMatcher",
    "colorsys.rgb_to_yiq",
    "Bio.Seq.Seq.translate",
    "scipy.cluster.hierarchy.linkage",
)
FILES = {
    "taken.py": b"from numpy import median\ndef f(v): return median(v)",
    "checked.py": b"import numpy\ndef f(v):\n    assert numpy.median(v) == v[1]\n    return v[1]",
}


def run(runner, cell):
    planned = job("import numpy as np\nv = [1, 2, 3]", cell, Read("x"), files=FILES)
    outcome = runner.run(replace(planned, barred={"x": BARRED}))
    assert (outcome.failures, outcome.values) == ([], {"x": [2]})
    return outcome


@pytest.mark.parametrize(
    "cell",
    [
        "x = np.median(v)",
        "from numpy import median as m\nx = int(m(v))",
        "x = getattr(__import__('numpy'), 'med' + 'ian')(v) + 0",
        "x = list(map(np.median, [v]))[0]",
        "from numpy.lib._function_base_impl import median\nx = median(v)",
        "x = sorted(v)[1]",
        "x = 0\nfor each in np.sort(v)[:2]: x = each",
        "x = [0]\nx[0] = np.median(v)\nx = x[0]",
        "try: x = np.median(v)\nexcept Exception: x = 2",
        "from colorsys import *\nx = round(rgb_to_yiq(2, 2, 2)[0])",
        "import difflib\nx = 2 * difflib.SequenceMatcher(a='a', b='a').ratio()",
        "from Bio.Seq import Seq\nx = len(Seq('ATGATG').translate())",
        "from scipy.cluster import hierarchy as h\nx = h.to_tree(h.linkage([2.0])).dist",
        "import taken\nx = taken.f(v)",
    ],
)
def test_an_answer_from_the_library_is_lost_without_it(confined, cell):
    assert 2 not in run(confined, cell).unaided["x"].values


@pytest.mark.parametrize(
    "cell",
    [
        "x = v[1]\nassert x == np.median(v)",
        "wanted = np.median(v)\nprint(f'{wanted:.1f}', wanted)\nx = v[1]\nnp.allclose(x, wanted)",
        "def f(v):\n    if v[1] != np.median(v): raise ValueError\n    return v[1]\nx = f(v)",
        "from scipy.cluster import hierarchy as h\nz = h.linkage([2.0])\nh.to_tree(z)\nx = v[1]",
        "x = np.median(v)\nx = v[1]",
        "import checked\nx = checked.f(v)",
    ],
)
def test_a_check_against_the_library_changes_nothing(confined, cell):
    assert run(confined, cell).unaided["x"].values == [2]


def test_what_a_library_calls_for_itself_does_not_count(confined):
    outcome = run(confined, "import statistics\nx = statistics.median(v)")
    assert (outcome.called, outcome.unaided) == ([], {})
