"""The handout in a real kernel, and autograder.zip under stock otter and Gradescope's layout."""

import json
import os
import pickle
import subprocess
import sys
import zipfile

import nbclient
import nbformat
import pytest
from support import hostile, mixed
from support.classroom import AUTOMATIC_POINTS, BIN, Classroom, cell, code, insert
from support.lms import zipped

WITHOUT_BIOGRADE = "import sys; sys.modules['biograde'] = None"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    settings = f"due = 2026-02-03T12:00:00\nlate_percent_per_day = 25\n{mixed.LIMITS}"
    return Classroom(tmp_path_factory.mktemp("otter") / "c", ["a", "b", "c"], settings)


def scores(results):
    return {test["name"]: (test["score"], test["max_score"]) for test in results["tests"]}


def otter_run(room, submission, folder):
    command = [BIN / "otter", "run", "-a", room.root / "staff/ps3/autograder.zip", submission]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "results.json").read_text())


def test_a_student_checks_and_exports_and_both_graders_agree(room, tmp_path):
    notebook = room.solved(
        "a", "wpgma", "no_coefficient", top_markers="top_markers = 7", sample_classes=""
    )
    insert(notebook, "setup", code(WITHOUT_BIOGRADE) | {"id": "mine", "execution_count": None})
    cell(notebook, "abo_em-answer")["source"] = "def abo_em(n):\n    return [0.2, 0.2, 0.6]"
    path = tmp_path / "renamed copy.ipynb"
    path.write_text(json.dumps(notebook))
    executed = nbformat.read(path, 4)
    nbclient.NotebookClient(executed, resources={"metadata": {"path": tmp_path}}).execute()

    said = {
        c.id.removesuffix("-check"): c.outputs[0].data["text/plain"]
        for c in executed.cells
        if c.id.endswith("-check")
    }
    assert "Expected a name in the data" in said.pop("top_markers")
    assert "has no value yet" in said.pop("sample_classes")
    assert "gives A: 0.2, B: 0.2, O: 0.6, not A: 0." in said.pop("abo_em")
    assert "On the example, upgma gives" in said.pop("upgma")
    assert [message for message in said.values() if "does not confirm" not in message] == []

    (export,) = tmp_path.glob("*.zip")
    room.hand_in("a", export.read_bytes(), export.name)
    room.grade()
    ours = json.loads(room.result("a", "results.json"))
    assert 0 < ours["score"] == room.total("a") < AUTOMATIC_POINTS
    assert scores(otter_run(room, export, tmp_path)) == scores(ours)
    assert scores(otter_run(room, path, tmp_path)) == scores(ours)


@pytest.mark.slow
def test_otter_run_confines_student_code_and_unpickles_nothing(room, tmp_path):
    with hostile.canaries(tmp_path) as canaries:
        notebook = room.solved("b")
        bundle = str(room.root / "staff/ps3/autograder.zip")
        cells = [code(case.cell(canaries)) for case in hostile.CASES if case.cause != "timeout"]
        insert(notebook, "export", *cells, code("while True: pass"))
        cell(notebook, f"{mixed.GAIN}-answer")["source"] = (
            f"{mixed.GAIN} = str(open({bundle!r}, 'rb'))"
        )
        touch = f"open({str(canaries.folder / 'new')!r}, 'w')"

        class Log:
            def __reduce__(self):
                return eval, (touch,)

        files = {"ps3.ipynb": json.dumps(notebook), ".OTTER_LOG": pickle.dumps(Log())}
        files |= dict.fromkeys(
            ["otter/__init__.py", "sitecustomize.py", "tests/q.py", "__init__.py"], touch
        )
        (tmp_path / "work.zip").write_bytes(zipped(files))
        results = otter_run(room, tmp_path / "work.zip", tmp_path)
        assert canaries.disturbed() == []
    assert canaries.secret not in json.dumps(results)
    assert "PermissionError" in next(
        t["output"] for t in results["tests"] if t["name"] == mixed.GAIN
    )
    assert sum(score for score, _ in scores(results).values()) == AUTOMATIC_POINTS - 1


@pytest.fixture(scope="module")
def gradescope(room, tmp_path_factory):
    """Gradescope's folders, with biograde installed by the zip's own setup.sh."""
    root, prefix = tmp_path_factory.mktemp("autograder"), tmp_path_factory.mktemp("opt")
    with zipfile.ZipFile(room.root / "staff/ps3/autograder.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    env = os.environ | {
        "BIOGRADE_PREFIX": str(prefix),
        "PATH": f"{sys.base_prefix}/bin:/usr/bin:/bin:/sbin",
    }
    subprocess.run(["bash", root / "source/setup.sh"], env=env, check=True, capture_output=True)
    (root / "run_autograder").write_bytes((root / "source/run_autograder").read_bytes())
    for name in ("submission", "results"):
        (root / name).mkdir()

    def run(notebook, metadata):
        (root / "submission/ps3.ipynb").write_text(json.dumps(notebook))
        (root / "submission_metadata.json").write_text(metadata and json.dumps(metadata))
        subprocess.run(["bash", root / "run_autograder"], env=env, cwd=root, check=True)
        return json.loads((root / "results/results.json").read_text())

    return run


@pytest.mark.slow
def test_gradescope_uses_the_sender_and_the_time_and_hides_hints(room, gradescope):
    sender = {"email": "C@example.edu", "name": "Name of c", "sid": None}
    metadata = {"created_at": "2026-02-03T21:14:09.123456-08:00", "users": [sender]}
    results = gradescope(room.solved("b", "not_halved"), metadata)
    assert results["score"] == 37 * 0.75
    assert {test["visibility"] for test in results["tests"]} == {"after_due_date"}
    assert "Add two of your edges" in results["tests"][0]["output"]
    assert "mistake" not in results["output"] and "correct" not in results["output"]

    sender["assignment"] = {"due_date": "2026-02-05T23:59:00.000000-08:00"}
    assert gradescope(room.solved("c"), metadata)["score"] == AUTOMATIC_POINTS


@pytest.mark.slow
def test_gradescope_without_a_known_student_gives_no_score(room, gradescope):
    assert gradescope(room.solved("c"), "")["score"] == AUTOMATIC_POINTS
    results = gradescope({"cells": [code("upgma_tree = 1")], "nbformat": 4}, {"users": []})
    assert "score" not in results and "tell the course staff" in results["output"]
