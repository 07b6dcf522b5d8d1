"""Grade the same notebooks by biograde, stock otter and nbgrader, in one run on the same cores."""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
from pathlib import Path

from timing import CORES, biograde, hand_in, heading, new_course, release, row, timed

from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.bank import find_problem
from biograde.autograder.problems.simulation import script_for

MESS = """\
import pandas as pd
import matplotlib.pyplot as plt
table = pd.DataFrame(expression, index=genes)
print(table.describe())
plt.plot(table.mean(axis=1).values)
plt.title("Mean expression")
plt.show()
table.loc["no such gene"]
"""


def make_messy(notebooks):
    for path in random.Random(0).sample(notebooks, len(notebooks) // 3):
        notebook = json.loads(path.read_bytes())
        cell = {"cell_type": "code", "id": "mess", "metadata": {}, "source": MESS}
        notebook["cells"].insert(-2, cell | {"outputs": [], "execution_count": None})
        path.write_text(json.dumps(notebook))


def peer(options, tool, notebooks, cores=1):
    with tempfile.TemporaryDirectory() as folder:
        command = [options.peers.absolute(), Path(__file__).with_name("peers.py"), tool, *notebooks]
        return float(timed(command, Path(folder), cores).output.split()[-1])


def ours(*run):
    return statistics.median(once(*run) for _ in range(3))


def once(root, assignment, students, cores):
    """On a copy, so that every run meets the submissions for the first time."""
    copy = shutil.copytree(
        root, root.with_name("copy"), ignore=shutil.ignore_patterns("inbox", "handouts")
    )
    os.sync()
    cost = biograde(copy, "grade", assignment, root / "inbox", cores=cores)
    assert f"Ran {students}." in cost.output and "fault" not in cost.output, cost.output
    shutil.rmtree(copy)
    return cost.seconds / students


def compare(options, scratch):
    heading("Class", "otter", "nbgrader", "biograde", "ratio", "two cores", "gain", "bare fork")
    for label, assignment in (("ps3", "ps3"), ("ps3, messy", "ps3"), ("motifs", "motifs")):
        root = new_course(scratch / label, options.students)
        release(root, assignment)
        notebooks = hand_in(root, assignment)
        if "messy" in label:
            make_messy(notebooks)
        # The peers' sample has the class's share of messy notebooks.
        ordered = sorted(notebooks, key=lambda path: b'"mess"' in path.read_bytes())
        sample = [
            notebooks[0],
            *ordered[:: max(1, len(ordered) // options.sample)][: options.sample],
        ]
        theirs = [peer(options, tool, sample) for tool in ("otter", "nbgrader")]
        one, two = (ours(root, assignment, options.students, n) for n in (1, min(2, len(CORES))))
        floor = peer(options, "floor", sample if "messy" in label else notebooks[:100])
        times = [f"{seconds * 1000:,.1f} ms" for seconds in (*theirs, one, two, floor)]
        row(label, *times[:3], f"{min(theirs) / one:.0f}x", times[3], f"{one / two:.2f}x", times[4])


def releasing(options, scratch):
    heading("Cores", "release, 1,000 variants", "otter assign, one assignment")
    for cores in sorted({1, len(CORES)}):
        root = new_course(scratch / f"release {cores}", 1000)
        seconds = release(root, cores=cores).seconds
        scripts = [script_for(find_problem(name)) for name in ("phylogeny", "markers", "abo")]
        handout = json.loads((root / "handouts/ps3/s001/ps3.ipynb").read_bytes())
        answers = {part: code for script in scripts for part, code in script.answers().items()}
        (root / "solved.ipynb").write_text(json.dumps(with_answers(handout, answers)))
        row(
            cores,
            f"{seconds:.1f} s",
            f"{peer(options, 'assign', [root / 'solved.ipynb'], cores):.1f} s",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path, help="the Python of the peers' environment")
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--sample", type=int, default=15, help="how many of them the peers grade")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare(arguments, Path(folder))
        releasing(arguments, Path(folder))
