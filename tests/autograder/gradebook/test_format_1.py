"""A course that the first release wrote, as make_format_1.py describes, beside what it said."""

import csv
import html
import json
import re
import shutil
import sqlite3
import subprocess
import tarfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest
from support.classroom import BIN, biograde
from support.portal import Visitor, words

from biograde.autograder.course.folder import Course
from biograde.autograder.gradebook import opening
from biograde.autograder.gradebook.migrations import to_2
from biograde.autograder.web.app import create_app


@pytest.fixture
def root(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "course"


@pytest.fixture
def said(root):
    return root.with_name("said")


def tables(results):
    return {str(f.relative_to(results)): f.read_text() for f in sorted(results.glob("*/*.csv"))}


def query(root, statement):
    with closing(sqlite3.connect(root / "gradebook.sqlite")) as book:
        return book.execute(statement).fetchall()


def without_statistics(status):
    """Who is in which state, and what needs a person."""
    figures = ("Median", "Commonest", "await marking")
    return [line for line in status.splitlines() if not any(each in line for each in figures)]


def status_before(said):
    """The first release raised no flag for a blank that displaced good work."""
    new = ["  No answers: s007", "  Check which attempt counts: s007"]
    return without_statistics((said / "status.txt").read_text()) + new


def cards(page):
    """Each part's pieces of text, with those of the total under an empty name."""
    found = re.findall(r'<section class="card"(?: id="(\w+)")?>(.*?)</section>', page, re.S)
    pieces = defaultdict(list)
    for part, card in found:
        texts = (" ".join(html.unescape(text).split()) for text in re.split("<[^>]*>", card))
        pieces[part] += filter(None, texts)
    return pieces


def points_and_verdicts(pieces):
    return [piece for piece in pieces if re.fullmatch(r"[✓✗◐…!] .*|\S+ / [\d.]+", piece)][:2]


def hints_comments_and_items(page, part):
    """As the first release marked them up, up to the worked solution."""
    card = re.search(rf'id="{part}">(.*?)(<details|</section>)', page, re.S)[1]
    kinds = r'<div class="note">(.*?)</div>|From staff</p><pre[^>]*>(.*?)</pre>|<li>(.*?) \([+-]'
    for found in re.findall(kinds, card.partition('class="label"')[2], re.S):
        yield " ".join(html.unescape(re.sub("<[^>]*>", " ", "".join(found))).split())


def rewrite_results(root):
    for name in ("ps3", "divergence"):
        (root / "results" / name).mkdir(parents=True, exist_ok=True)
    biograde(root, "status")


def test_it_opens_with_the_same_totals_flags_and_log_and_no_regrade(root, said):
    assert without_statistics(biograde(root, "status")) == status_before(said)
    log = biograde(root, "log", "ps3").splitlines()
    before = (said / "log.txt").read_text().splitlines()
    assert len(log) == len(before) and all(map(str.endswith, log, before))
    rewrite_results(root)
    assert tables(root / "results") == tables(said / "results")
    biograde(root, "export", "ps3", "--otter", "-o", "final.csv", "--partial")
    assert query(root, "PRAGMA foreign_key_check") == []


def test_each_students_feedback_is_what_it_was(root, said):
    rewrite_results(root)
    pages = list(said.glob("results/*/*/feedback.html"))
    assert len(pages) == 8
    compared = 0
    for page in pages:
        now = root / page.relative_to(said)
        if now.with_name("staff.html").exists():
            now = now.with_name("staff.html")
        before, after = cards(page.read_text()), cards(now.read_text())
        assert list(before) == list(after) and before[""][:2] == after[""][:2]
        old, new = (json.loads(p.with_name("results.json").read_text()) for p in (page, now))
        assert old.get("score") == new.get("score")
        for was, test in zip(old["tests"], new["tests"], strict=True):
            part, shown = was["name"], " ".join(after[was["name"]])
            assert len(heading := points_and_verdicts(before[part])) == 2
            assert points_and_verdicts(after[part]) == heading
            assert all(was[key] == test[key] for key in ("name", "score", "max_score"))
            # These lines are the verdict, the answer, the hints and the comment.
            assert all(line in test["output"] for line in was["output"].splitlines())
            for words_given in hints_comments_and_items(page.read_text(), part):
                assert words_given in shown
                compared += 1
    assert compared > 10


def test_neither_a_regrade_nor_a_new_run_changes_a_mark(root, said):
    for name in ("ps3", "divergence"):
        assert "of 0 students" in biograde(root, "regrade", name, "--dry-run")
        assert "changed 0" in biograde(root, "regrade", name, "--run")
    assert tables(root / "results") == tables(said / "results")


def test_a_handout_that_a_student_holds_is_graded_as_it_would_have_been(root, said):
    biograde(root, "release", "ps3")
    biograde(root, "grade", "ps3", said / "s010.ipynb")
    before, now = (
        {row["id"]: row for row in csv.DictReader(path.read_text().splitlines())}
        for path in (said / "grades-with-s010.csv", root / "results/ps3/grades.csv")
    )
    # A slip that was charged once now costs at most half in each later part.
    before["s010"] |= {"abo_frequencies": "1.5", "abo_em": "2", "total": "34.5"}
    assert now == before


def test_links_rubrics_and_a_mark_sheet_that_is_out_still_work(root, said):
    links = json.loads((said / "links.json").read_text())
    with closing(Course(root)) as course:
        app = create_app(course)
        student, ada = Visitor(app), Visitor(app)
        assert student.post("/in", link=links["s001"]).status_code == 200
        assert student.get("/a/ps3/").text.count("/a/ps3/attempts/") == 4
        ada.post("/in", link=links["Ada"])
        page = words(ada.get("/staff/a/ps3/marking/of/s001/answer?part=additivity_argument"))
        assert "Ada gave 1.75 of 2" in page and "Names the sums +0.75" in page
        assert "Unclear" not in page
    sheet = said / "sheet.csv"
    assert ",2,1.75,Nearly," in sheet.read_text()
    sheet.write_text(sheet.read_text().replace(",2,1.75,Nearly,", ",2,0.5,Not quite,"))
    assert "Changed 1 mark" in biograde(root, "mark", "ps3", "--from", sheet)


def test_an_edit_after_the_upgrade_is_noticed(root):
    biograde(root, "status")
    problem = root / "assignments/divergence.py"
    problem.write_text(problem.read_text().replace("Number(places=3)", "Number(tolerance=9)"))
    assert "1 not graded yet" in biograde(root, "status", "divergence")


def test_the_schema_is_that_of_a_new_gradebook(root, tmp_path):
    def schema(folder):
        objects = query(folder, "SELECT type, name FROM sqlite_master ORDER BY name")
        return [(*each, query(folder, f"PRAGMA table_info({each[1]})")) for each in objects]

    biograde(root, "status")
    opening.create(tmp_path / "gradebook.sqlite")
    assert schema(root) == schema(tmp_path)
    assert (
        query(root, "PRAGMA journal_mode")
        == query(tmp_path, "PRAGMA journal_mode")
        == [("delete",)]
    )


def test_the_copy_made_before_the_migration_restores(root, said, tmp_path):
    biograde(root, "status")
    (copy,) = root.glob("backups/*-before-upgrade.zip")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    biograde(elsewhere, "restore", copy)
    assert tables(elsewhere / "results") == tables(said / "results")


def test_a_plain_copy_of_the_old_gradebook_restores(root, said, tmp_path):
    shutil.move(root / "gradebook.sqlite", tmp_path / "old copy.sqlite")
    assert "biograde restore" in biograde(root, "status", fails=True)
    biograde(root, "restore", tmp_path / "old copy.sqlite")
    assert tables(root / "results") == tables(said / "results")


def test_a_migration_that_fails_leaves_the_old_gradebook_whole(root, said, monkeypatch):
    def fail(*_):
        raise KeyboardInterrupt

    before = query(root, "SELECT * FROM staff_mark")
    monkeypatch.setattr(to_2, "_move_marks", fail)
    with pytest.raises(KeyboardInterrupt):
        opening.open_gradebook(root / "gradebook.sqlite")
    assert query(root, "PRAGMA user_version") == [(1,)]
    assert query(root, "SELECT * FROM staff_mark") == before
    assert without_statistics(biograde(root, "status")) == status_before(said)


def test_several_commands_at_once_migrate_it_once(root, said):
    commands = [
        subprocess.Popen([BIN / "biograde", "status"], cwd=root, stdout=subprocess.PIPE, text=True)
        for _ in range(4)
    ]
    for each in commands:
        assert set(each.communicate()[0].splitlines()) >= set(status_before(said))
    assert query(root, "SELECT count(*) FROM log WHERE what LIKE 'upgraded%'") == [(1,)]


def test_it_is_not_migrated_under_a_running_server_of_the_first_release(root):
    with closing(sqlite3.connect(root / "gradebook.sqlite")) as server:
        server.execute("SELECT * FROM course").fetchall()
        assert "Stop `biograde serve`" in biograde(root, "status", fails=True)
        subprocess.run(["cp", root / "gradebook.sqlite", root / "copy.sqlite"], check=True)
        assert "Stop `biograde serve`" in biograde(root, "restore", "copy.sqlite", fails=True)
    assert query(root, "PRAGMA user_version") == [(1,)]


def test_marks_that_an_edit_had_outdated_before_the_upgrade_stay_outdated(root):
    problem, settings = root / "assignments/divergence.py", root / "assignments/ps3.toml"
    problem.write_text(problem.read_text().replace("Number(places=3)", "Number(tolerance=9)"))
    settings.write_text("# Only a comment is new.\n" + settings.read_text())
    status = biograde(root, "status")
    assert "divergence: 1 not graded yet" in status and "ps3: 5 awaiting marking" in status
    assert "distance 0 to 2" in biograde(root, "regrade", "divergence")
