"""Marks stand through an upgrade of biograde, and follow edits of the course's own files."""

import json
import re
import shutil
import subprocess
import zipfile

import pytest
from support.classroom import AUTOMATIC_POINTS, BIN, Classroom, right_answers

from biograde.autograder.disk import PACKAGE
from biograde.autograder.notebook.writing import with_answers

ABO = "assignments/populations/abo/problem.py"
NEW_PART = '''

@problem.part(Number(), points=5)
def people(survey: Survey) -> int:
    """How many people are there?"""
    return sum(survey.blood_counts.values())
'''


@pytest.fixture
def upgraded(tmp_path):
    """A graded course, a way to edit another installation, and a way to run that one."""
    room = Classroom(tmp_path / "c", ["a", "b"])
    room.hand_in("a", room.solved("a"))
    room.grade()
    package = tmp_path / "site" / "biograde"
    shutil.copytree(PACKAGE, package)

    def edit(name, old, new):
        text = (package / name).read_text()
        assert old in text
        (package / name).write_text(text.replace(old, new) if old else text + new)

    def run(*arguments):
        return room.run(*arguments, env={"PYTHONPATH": str(package.parent)})

    return room, edit, run


def test_an_upgrade_changes_no_grade_until_staff_regrade(upgraded):
    room, edit, run = upgraded
    status, before = room.run("status"), room.result("grades.csv")
    edit("reference/hmm.py", "", "# A comment.\n")
    edit("autograder/sandbox/protocol.py", "processes: int = 32", "processes: int = 33")
    edit(ABO, "return likelihood", "return 2 * likelihood")
    assert run("status") == status
    run("export", "ps3", "--otter", "-o", "final.csv", "--partial")
    assert "Ran 0" in run("grade", "ps3", room.inbox)
    run("extend", "ps3", "b", "2027-03-01")
    preview = run("regrade", "ps3", "--dry-run")
    assert room.result("grades.csv") == before and "regraded" not in run("log", "ps3")

    change = "a: abo_likelihood 2 to 0; total 40 to 38"
    said = run("regrade", "ps3")
    assert change in preview and change in said
    assert room.total("a") == AUTOMATIC_POINTS - 2
    assert "a: 38 to 40" in run(*re.search("biograde (undo .*)", said)[1].split())
    assert "Ran 0" in run("grade", "ps3", room.inbox) and room.result("grades.csv") == before


def test_a_release_keeps_the_parts_and_points_that_it_had(upgraded):
    room, edit, run = upgraded
    edit(ABO, "", NEW_PART)
    edit(ABO, "points=4", "points=30")
    assert "people" in run("list", "abo")
    (room.root / "late.csv").write_text("id,name\nc,Latecomer\n")
    run("release", "ps3", "--roster", "late.csv")
    assert "How many people" not in json.dumps(room.handout("c"))
    assert "changed 0" in run("regrade", "ps3", "--run")
    assert (room.total("a"), room.grades()["a"]["max"]) == (AUTOMATIC_POINTS, "44")


FILES = {
    "blood/data.py": "from biograde.assignments.populations.data import Survey, draw\n"
    "def everyone(survey):\n    return sum(survey.blood_counts.values()) * SCALE\n"
    "from pathlib import Path\nSCALE = float(Path(__file__).with_name('scale.txt').read_text())\n",
    "blood/scale.txt": "1",
    "blood/census/problem.py": '''
from biograde import Number, Problem
from ..data import draw, everyone

problem = Problem("census", draw)

@problem.part(Number(), points=1)
def alleles(survey, *, each=2):
    """How many alleles are there?"""
    return each * everyone(survey)

@problem.part(Number(places=3), points=2)
def share_ab(survey, *, each=2):
    """What share of the alleles are the A of someone of type AB?"""
    return survey.blood_counts["AB"] / (each * everyone(survey))
''',
    "blood/census/mistakes.py": "from .problem import problem\n"
    'problem.misconception("haploid", "Everyone has two.", each=1)\n',
    "blood/unused.py": "LIMIT = 1\n",
    "hw.toml": '[[problems]]\nname = "census"\n[[problems]]\nname = "abo"\nparts = ["abo_em"]\n',
}
HAPLOID = {
    "alleles": "alleles = sum(blood_counts.values())",
    "share_ab": "share_ab = blood_counts['AB'] / alleles",
    "abo_em": "\n".join(right_answers(["abo"]).values()),
}


@pytest.fixture
def own(tmp_path):
    """A course's own problem, as a folder in a topic, that imports a built-in `draw`."""
    room = Classroom(tmp_path / "c", 0)
    room.name, room.toml = "hw", room.root / "assignments/hw.toml"
    for name, text in FILES.items():
        (file := room.root / "assignments" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return room


def edit(room, name, old, new):
    file = room.root / "assignments" / name
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.slow
def test_one_misconception_shows_in_each_part_that_takes_its_rule(own, tmp_path):
    own.release(["a"])
    work = own.hand_in("a", with_answers(own.handout("a"), HAPLOID))
    own.grade()
    assert own.verdicts("a") == dict.fromkeys(["alleles", "share_ab"], "a known mistake")
    assert own.misconceptions("a") == {"haploid"}

    bundle = own.root / "staff/hw/autograder.zip"
    shutil.rmtree(own.root / "assignments")
    subprocess.run([BIN / "otter", "run", "-a", bundle, work], cwd=tmp_path, check=True)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    assert [test["score"] for test in tests] == [0, 1, 4]
    with zipfile.ZipFile(bundle) as archive:
        assert len(archive.namelist()) == len(set(archive.namelist()))


@pytest.mark.slow
def test_an_edit_of_any_file_that_it_uses_is_noticed_and_no_other(own):
    own.release(["a"])
    own.hand_in("a", with_answers(own.handout("a"), HAPLOID))
    own.grade()
    edit(own, "blood/unused.py", "1", "2")
    edit(own, "blood/data.py", "def everyone(survey):", "\n# All types.\ndef everyone( survey ):")
    edit(own, "blood/census/problem.py", "How many alleles", "How many copies of the gene")
    edit(own, "blood/census/mistakes.py", "Everyone has two.", "People are diploid.")
    edit(own, "blood/census/problem.py", '"census", draw', '"census", draw, intro="A survey."')
    assert "1 graded" in own.run("status")
    assert "copies of the gene" in own.result("a", "feedback.html")

    edit(own, "blood/data.py", "* SCALE", "* SCALE / 2")
    assert "not graded yet" in own.run("status")
    assert "alleles 0 to 1, share_ab 1 to 2" in own.grade()
    edit(own, "blood/scale.txt", "1", "2")
    assert "alleles 1 to 0, share_ab 2 to 1" in own.grade()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("blood/census/mistakes.py", "each=1", "eech=1", "swaps eech, but no solution takes"),
        ("blood/census/mistakes.py", ", each=1", "", "haploid shows in no part"),
        ("blood/census/problem.py", "from ..data", "from data", "problem.py, line 3: Module"),
        ("blood/data.py", "return sum", "return summ", "data.py, line 3: NameError"),
        ("blood/data.py", "(survey):", "(survey)", "data.py, line 2: SyntaxError"),
    ],
)
def test_an_authors_slip_is_placed_in_its_own_file(own, name, old, new, message):
    edit(own, name, old, new)
    assert message in own.run("verify", "census", "--variants", 5, fails=True)
