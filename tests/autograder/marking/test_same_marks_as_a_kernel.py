"""A sample of benchmarks/like_a_kernel.py: edited notebooks get the marks of a real ipykernel."""

import pytest
from support.kernel.differential import Comparison
from support.kernel.edits import EDITS
from support.kernel.oracle import open_kernel
from support.portal import Portal

pytestmark = pytest.mark.real_tools


@pytest.fixture(scope="module")
def comparison(tmp_path_factory, warm_runner):
    folder = tmp_path_factory.mktemp("differential")
    with open_kernel(folder / "kernel") as kernel:
        yield Comparison(Portal(folder / "course").assignment, kernel, warm_runner)


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: edit.__name__)
def test_each_edit(comparison, edit):
    assert comparison.differences(edit.__name__, [edit]) == []


@pytest.mark.parametrize("seed", range(15))
def test_edits_together(comparison, seed):
    assert comparison.differences(seed) == []


def test_a_sandbox_that_leaves_out_a_cell_is_caught(comparison, warm_runner):
    class Careless:
        def run(self, job):
            job.steps[:] = [s for s in job.steps if "import otter" not in getattr(s, "source", "")]
            return warm_runner.run(job)

    careless = Comparison(comparison.assignment, comparison.kernel, Careless())
    edits = [edit for edit in EDITS if edit.__name__ == "adds_to_the_set_up"]
    assert any("in a kernel" in each for each in careless.differences(0, edits))
