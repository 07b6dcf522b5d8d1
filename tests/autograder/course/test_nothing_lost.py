import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support import hostile, mixed
from support.classroom import AUTOMATIC_POINTS, BIN, Classroom


def is_whole(room):
    with closing(sqlite3.connect(room.root / "gradebook.sqlite")) as book:
        return book.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def solved_class(root, size):
    room = Classroom(root, size)
    for id in room.ids:
        room.hand_in(id, room.solved(id))
    return room


@pytest.mark.slow
def test_every_hostile_cell_costs_its_own_part_alone_despite_kills(tmp_path):
    with hostile.canaries(tmp_path) as canaries:
        room, expected = mixed.mixed_class(tmp_path / "c", 5 * len(hostile.CASES), canaries)
        mixed.grade_with_kills(room, 6)
        room.grade()
        assert canaries.disturbed() == []
        assert {id: room.verdicts(id) for id in room.ids} == expected
        assert not any(canaries.secret in room.result(id, "feedback.html") for id in room.ids)
    assert is_whole(room)
    assert "Found 0 new submissions" in (again := room.grade()) and "Ran 0" in again


def test_two_commands_at_once(tmp_path):
    room = solved_class(tmp_path / "c", 30)
    assert [grader.wait() for grader in [mixed.start_grading(room) for _ in range(2)]] == [0, 0]
    assert {room.total(id) for id in room.ids} == {AUTOMATIC_POINTS}
    assert len(room.table("files.csv")) == 30 and is_whole(room)


def test_after_a_failed_write_the_same_command_finishes(tmp_path):
    room = solved_class(tmp_path / "c", 30)
    # A cap on file size fails writes midway, as a full disk does.
    starved = subprocess.run(
        [BIN / "biograde", "grade", "ps3", room.inbox],
        cwd=room.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000)),
    )
    assert starved.returncode == 1 and "run the same command again" in starved.stderr
    assert is_whole(room)
    room.grade()
    assert {room.total(id) for id in room.ids} == {AUTOMATIC_POINTS}


def test_results_are_rebuilt_without_running_anything(tmp_path):
    room = solved_class(tmp_path / "c", 1)
    room.grade("--trusted")
    page = room.result("s0", "feedback.html")
    shutil.rmtree(room.root / "results")
    assert "ran 0" in room.run("regrade", "ps3")
    assert room.result("s0", "feedback.html") == page


def test_a_newer_gradebook_is_refused_untouched(tmp_path):
    room = Classroom(tmp_path / "c", 1)
    file = room.root / "gradebook.sqlite"
    with closing(sqlite3.connect(file)) as book:
        book.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    for command in (["status"], ["grade", "ps3", "handouts/ps3"], ["release", "ps3"]):
        assert "newer biograde" in room.run(*command, fails=True)
    assert file.read_bytes() == before
