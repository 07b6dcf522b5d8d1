"""The real command, on loopback."""

import subprocess

import psutil
import pytest
import requests
from support.classroom import AUTOMATIC_POINTS, biograde
from support.portal import WRITTEN, hidden, until

from biograde.autograder.course import locks, rubric
from biograde.autograder.course.answer_to_mark import Basis
from biograde.autograder.course.changes import log_of
from biograde.autograder.course.mark import mark_question
from biograde.autograder.course.scores import Scores

ENDLESS = {"is_metric": "while True: pass"}


def upload(portal, url, student, **cells):
    with requests.Session() as browser:
        browser.trust_env = False
        form = hidden(browser.get(f"{url}/in"))
        browser.post(f"{url}/in", form | {"link": portal.link(student)})
        files = {"work": ("ps3.ipynb", portal.notebook(student, **cells))}
        assert "Receipt" in browser.post(f"{url}/a/ps3/attempts", form, files=files).text


def test_an_upload_survives_a_kill_and_is_graded_after_a_restart(portal, tmp_path):
    slow = {"is_metric": "import time; time.sleep(1); is_metric = ..."}
    with portal.served("--jobs", "1") as (server, url):
        upload(portal, url, "s001", **slow)
        children = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        until(lambda: not any(map(alive, children)))
    assert children and not portal.score("s001").questions
    with portal.served("--jobs", "1"):
        until(lambda: portal.score("s001").questions)
        assert portal.score("s001").total == AUTOMATIC_POINTS - 0.5
        until((portal.course.root / "results" / "ps3" / "s001" / "feedback.html").exists)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_neither_an_endless_notebook_nor_a_batch_holds_up_an_upload(portal):
    portal.set("limits = { cell_seconds = 600, total_seconds = 600 }")
    with locks.exclusive(portal.course.root), portal.served("--jobs", "1") as (server, url):
        listening = psutil.Process(server.pid).net_connections()
        assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
        for attempt in range(8):
            upload(portal, url, "s001", **ENDLESS, is_additive=f"is_additive = {attempt}")
        upload(portal, url, "s002")
        until(lambda: portal.score("s002").total == AUTOMATIC_POINTS)
        assert not portal.score("s001").questions
        port = url.rpartition(":")[2]
        assert "Cannot listen" in biograde(portal.course.root, "serve", "--port", port, fails=True)
    assert server.returncode == 0
    assert not portal.score("s001").questions


def test_the_server_regrades_after_an_edit_and_replaces_a_dead_grader(portal):
    portal.hand_in("s001")
    with portal.served("--jobs", "1") as (server, _):
        graders = until(lambda: len(found := psutil.Process(server.pid).children()) == 3 and found)
        for grader in graders:
            grader.kill()
        edited = portal.toml.read_text().replace("abo_em = 4", "abo_em = 6")
        portal.toml.write_text(edited)
        until(lambda: portal.score("s001").total == AUTOMATIC_POINTS + 2)
        until(lambda: "regraded: abo_em 4 to 6" in str(log_of(portal.assignment)))


def change_the_rubric(portal):
    """Return the total that results/ must come to show."""
    question = portal.assignment.questions[WRITTEN]
    item, *_ = Scores(portal.assignment).history.rubric_of(WRITTEN)
    seen = Basis(rubric={item.id: item.version})
    rubric.change(portal.assignment, "Ada", question, [rubric.Edit(item.id, "Sums", 1.25)], seen)
    return f",{AUTOMATIC_POINTS + 1.25},"


@pytest.mark.parametrize("stop", ["terminate", "kill"])
@pytest.mark.slow
def test_results_are_up_to_date_or_say_that_they_are_not_however_the_server_stops(portal, stop):
    portal.hand_in("s001")
    mark_question(portal.assignment, "Ada", "s001", WRITTEN, 0, items=[1])
    results = portal.course.root / "results" / "ps3"
    note = results / "OUT-OF-DATE.txt"
    with portal.served("--jobs", "1") as (server, _):
        until(lambda: (results / "grades.csv").exists() and not note.exists())
        total = change_the_rubric(portal)
        graders = psutil.Process(server.pid).children()
        getattr(server, stop)()
        server.wait()
        until(lambda: not any(map(alive, graders)))
    if stop == "kill" and total not in (results / "grades.csv").read_text():
        assert "biograde status ps3" in note.read_text()
    if stop == "kill":
        biograde(portal.course.root, "status")
    assert total in (results / "grades.csv").read_text() and not note.exists()


@pytest.mark.slow
def test_a_plain_copy_and_a_backup_hold_every_upload_while_the_server_runs(portal, tmp_path):
    root = portal.course.root
    with portal.served("--jobs", "1") as (_, url):
        for student in portal.roster:
            upload(portal, url, student.id)
        until(lambda: all(portal.score(student.id).questions for student in portal.roster))
        subprocess.run(["cp", root / "gradebook.sqlite", tmp_path / "copy.sqlite"], check=True)
        biograde(root, "backup", tmp_path / "backup.zip")
        assert "Stop it" in biograde(root, "restore", tmp_path / "backup.zip", fails=True)
    for name in ("copy.sqlite", "backup.zip"):
        biograde(root, "restore", tmp_path / name)
        assert "3 awaiting marking" in biograde(root, "status")
