"""A course on disk, driven through the installed command."""

import copy
import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from support.pinned import pin_ps3

from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.bank import find_problem
from biograde.autograder.problems.simulation import script_for
from biograde.autograder.tables import write_csv

BIN = Path(sys.executable).parent
PS3 = ("phylogeny", "markers", "abo")
AUTOMATIC_POINTS = 40


def right_answers(problems=PS3, mistakes=()):
    scripts = [script_for(find_problem(name)) for name in problems]
    cells = [script.answers(m for m in mistakes if m in script.mistakes) for script in scripts]
    return {part: code for each in cells for part, code in each.items()}


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def text(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


def place(notebook, cell_id):
    return next(i for i, cell in enumerate(notebook["cells"]) if cell.get("id") == cell_id)


def cell(notebook, cell_id):
    return notebook["cells"][place(notebook, cell_id)]


def insert(notebook, before, *cells):
    at = place(notebook, before)
    notebook["cells"][at:at] = cells


def biograde(folder, *arguments, fails=False, env=None):
    done = subprocess.run(
        [BIN / "biograde", *map(str, arguments)],
        cwd=folder,
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        timeout=500,
    )
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stderr if fails else done.stdout


class Classroom:
    def __init__(self, root, students=3, settings="", name="ps3", release=()):
        """`students` is a number or their ids; `settings` go at the top of the assignment."""
        self.root, self.name, self.inbox = Path(root), name, Path(root) / "inbox"
        biograde(self.root.parent, "init", self.root)
        pin_ps3(self.root)
        self.toml = self.root / "assignments" / f"{name}.toml"
        self.toml.write_text(f"{settings}\n{self.toml.read_text()}")
        self.ids = [f"s{n}" for n in range(students)] if isinstance(students, int) else students
        if self.ids:
            self.release(self.ids, *release)

    def copied_to(self, root):
        twin = copy.copy(self)
        twin.root, twin.inbox = shutil.copytree(self.root, root), root / "inbox"
        twin.toml = root / self.toml.relative_to(self.root)
        return twin

    def run(self, *arguments, **options):
        return biograde(self.root, *arguments, **options)

    def release(self, ids, *options, fails=False):
        rows = [[id, f"Name of {id}", f"{id}@example.edu"] for id in ids]
        write_csv(self.root / "roster.csv", [["id", "name", "email"], *rows])
        return self.run("release", self.name, "--roster", "roster.csv", *options, fails=fails)

    def edit(self, old, new):
        assert old in self.toml.read_text()
        self.toml.write_text(self.toml.read_text().replace(old, new))

    def handout(self, id):
        return json.loads(
            (self.root / "handouts" / self.name / id / f"{self.name}.ipynb").read_bytes()
        )

    def solved(self, id, *mistakes, **cells):
        return with_answers(self.handout(id), right_answers(mistakes=mistakes) | cells)

    def hand_in(self, id, content, filename="ps3.ipynb"):
        path = self.inbox / id / filename
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def grade(self, *options, **settings):
        return self.run("grade", self.name, self.inbox, *options, **settings)

    def result(self, *path):
        return self.root.joinpath("results", self.name, *path).read_text(encoding="utf-8")

    def table(self, name):
        return list(csv.DictReader(self.result(name).removeprefix("\ufeff").splitlines(True)))

    def grades(self):
        return {row["id"]: row for row in self.table("grades.csv")}

    def total(self, id):
        return float(self.grades()[id]["total"])

    def verdicts(self, id):
        """Those other than correct, of the parts that are marked automatically or blank."""
        tests = json.loads(self.result(id, "results.json"))["tests"]
        found = {test["name"]: test["extra_data"]["verdict"] for test in tests}
        return {part: v for part, v in found.items() if v not in ("correct", "awaits marking")}

    def misconceptions(self, id):
        tests = json.loads(self.result(id, "results.json"))["tests"]
        return {name for test in tests for name in test["extra_data"]["misconceptions"]}
