"""Each student's own data files, from `release` to their marks, through the installed command."""

import io
import json
import subprocess
import zipfile

import pandas as pd
import pytest
from Bio import SeqIO
from support.browser import chromium, tab
from support.classroom import BIN, Classroom
from support.portal import Visitor

from biograde.autograder.course import links
from biograde.autograder.course.folder import Course
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.student import Role
from biograde.autograder.web.app import create_app

PROBLEM = """
from typing import NamedTuple
import pandas as pd
from Bio import SeqIO
from biograde import File, Number, Problem

class Run(NamedTuple):
    reads: File
    counts: pd.DataFrame

def draw(rng, bases: int = 40) -> Run:
    letters = lambda: bytes(rng.choice(list(b"ACGT"), bases).astype("uint8")).decode()
    reads = {f"r{n}": (letters(), rng.integers(2, 41, bases)) for n in range(5)}
    genes = [f"g{n}" for n in range(2000)]
    counts = pd.DataFrame(rng.integers(0, 999, (2000, 3)), genes, ["a", "b", "c"])
    return Run(File.fastq("reads.fastq", reads), counts)

problem = Problem("run", draw, intro="Your reads are in `{{ reads }}`.")

@problem.part(Number(), points=1)
def quality(data):
    "Add up the qualities."
    reads = SeqIO.parse(data.reads, "fastq")
    return sum(sum(read.letter_annotations["phred_quality"]) for read in reads)

@problem.part(Number(), points=2)
def depth(data):
    "Add up sample b."
    return data.counts["b"].sum()
"""
FILES = ["run.ipynb", "reads.fastq", "run_counts.csv"]
QUALITY = "quality = sum(ord(c) - 33 for q in open({}).read().split()[3::4] for c in q)"
ANSWERS = {"quality": QUALITY.format("reads"), "depth": "depth = pd.Series(counts.b).sum()"}


def course(root, problem=PROBLEM, settings=""):
    room = Classroom(root, students=0)
    (room.root / "assignments" / "run.py").write_text(problem)
    (room.root / "assignments" / "run.toml").write_text(f'[[problems]]\nname = "run"\n{settings}')
    room.name = "run"
    return room


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = course(tmp_path_factory.mktemp("files") / "course")
    rows = "".join(
        f"Participant {n},Name {id},{id}@example.edu,{id}\n" for n, id in enumerate("abc", 1)
    )
    (room.root / "roster.csv").write_text(f"Identifier,Full name,Email address,ID number\n{rows}")
    assert "data files" in room.run("release", "run", "--roster", "roster.csv")
    return room


def given(room, id):
    return {name: (room.root / "handouts/run" / id / name).read_bytes() for name in FILES}


def test_each_is_marked_on_their_own_files_whatever_they_hand_in(room):
    assert given(room, "a")["reads.fastq"] != given(room, "b")["reads.fastq"]
    room.hand_in("a", with_answers(room.handout("a"), ANSWERS), "run.ipynb")
    room.hand_in("b", with_answers(room.handout("b"), ANSWERS), "run.ipynb")
    room.hand_in("b", given(room, "a")["reads.fastq"], "reads.fastq")
    room.hand_in("b", b"cut off", "run_counts.csv")
    reads = SeqIO.parse(room.root / "handouts/run/c/reads.fastq", "fastq")
    by_hand = {
        "quality": f"quality = {sum(sum(r.letter_annotations['phred_quality']) for r in reads)}",
        "depth": f"depth = {pd.read_csv(room.root / 'handouts/run/a/run_counts.csv').b.sum()}",
    }
    room.hand_in("c", with_answers(room.handout("c"), by_hand), "run.ipynb")
    room.grade()
    assert [room.total(id) for id in "abc"] == [3, 3, 1]
    page = room.result("a", "feedback.html")
    assert "@r0" in page and "2,000 rows" in page and len(page) < 60_000


def test_the_data_cell_is_short_and_the_handout_names_the_files(room):
    cells = {cell["id"]: cell["source"] for cell in room.handout("a")["cells"]}
    assert cells["run-data"].count("\n") == 3
    assert "`reads.fastq`, `run_counts.csv`" in cells["opening-intro"]
    assert "Your reads are in `reads.fastq`." in cells["run-intro"]


def test_the_pages_give_a_zip_of_the_students_own(room):
    visitor = Visitor(create_app(opened := Course(room.root)))
    visitor.post("/in", link=links.make_link(opened, "test", Role.STUDENT, "b", ""))
    assert "Download run.zip" in visitor.get("/a/run/").text
    with zipfile.ZipFile(io.BytesIO(visitor.get("/a/run/handout").data)) as archive:
        assert {name: archive.read(f"run/{name}") for name in FILES} == given(room, "b")


def test_moodle_gets_them_as_feedback_files(room):
    room.run("handouts", "run", "--moodle", "moodle.zip")
    with zipfile.ZipFile(room.root / "moodle.zip") as archive:
        folder = "Name b_2_assignsubmission_file_"
        assert {name: archive.read(f"{folder}/{name}") for name in FILES} == given(room, "b")


def test_the_pickup_page_gives_them(room):
    room.run("handouts", "run", "--page", "page.html")
    found = {}
    with chromium() as browser, tab(browser) as page:
        page.goto((room.root / "page.html").as_uri())
        page.fill("#who", "c")
        with page.expect_download():
            page.keyboard.press("Enter")
        for name in FILES:
            with page.expect_download() as download:
                page.get_by_role("link", name=name).click()
            found[download.value.suggested_filename] = download.value.path().read_bytes()
    assert found == given(room, "c")


@pytest.mark.real_tools
def test_otter_has_them(room, tmp_path):
    (tmp_path / "run.ipynb").write_text(json.dumps(with_answers(room.handout("b"), ANSWERS)))
    command = [BIN / "otter", "run", "-a", room.root / "staff/run/autograder.zip", "run.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    assert sum(test.get("score", 0) for test in tests) == 3


@pytest.mark.slow
def test_they_come_back_from_a_backup(room, tmp_path):
    room.run("backup", tmp_path / "kept.zip")
    (restored := tmp_path / "restored").mkdir()
    subprocess.run([BIN / "biograde", "restore", "../kept.zip"], cwd=restored, check=True)
    subprocess.run([BIN / "biograde", "release", "run"], cwd=restored, check=True)
    assert (restored / "handouts/run/c/reads.fastq").read_bytes() == given(room, "c")["reads.fastq"]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ('Run(File("a.txt", "A" * 51 * 2**20), counts)', "51.0 MB of files, and the limit is 50"),
        ('Run(File.fastq("RUN_counts.csv", reads), counts)', "two data files are called"),
    ],
)
@pytest.mark.slow
def test_files_that_cannot_be_issued_are_refused(tmp_path, data, said):
    problem = PROBLEM.replace('Run(File.fastq("reads.fastq", reads), counts)', data)
    problem = problem.replace('SeqIO.parse(data.reads, "fastq")', "[]").replace(
        "for read in reads)", "for read in reads) + data.counts.a.sum()"
    )
    room = course(tmp_path / "course", problem)
    assert said in room.release(["a"], fails=True)
    assert "not released yet" in room.run("status", "run", fails=True)
