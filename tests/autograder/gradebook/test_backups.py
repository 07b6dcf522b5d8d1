import random
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.classroom import AUTOMATIC_POINTS, Classroom, biograde

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.backup import keep_automatic_copy
from biograde.autograder.course.folder import Course
from biograde.autograder.course.scores import Scores
from biograde.autograder.course.submitted import as_handed_in
from biograde.autograder.gradebook import copies
from biograde.autograder.gradebook.errors import Damaged

WRITTEN = "assay_rationale"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("graded") / "c", 6)
    for id in room.ids:
        room.hand_in(id, room.solved(id))
    room.grade()
    return room


@pytest.fixture
def room(graded, tmp_path):
    return graded.copied_to(tmp_path / "c")


def zero(file, start, length=8192):
    with file.open("r+b") as opened:
        opened.seek(start)
        opened.write(bytes(length))


def everything_in(root):
    with closing(Course(root)) as course:
        assignment = Assignment.open(course, "ps3")
        scores = list(Scores(assignment))
        files = [as_handed_in(assignment, score.attempt) for score in scores]
        data = [
            p.data_source() for id in assignment.students for p in assignment.given_to(id).problems
        ]
        return scores, files, data, course.book.run("SELECT * FROM answers"), course.book.secret


def test_zeros_anywhere_are_noticed_or_do_no_harm(room):
    file = room.root / "gradebook.sqlite"
    whole, sound, noticed = everything_in(room.root), file.read_bytes(), 0
    starts = [
        *range(0, len(sound) - 8192, 8192),
        *random.Random(0).sample(range(len(sound) - 8192), 40),
    ]
    for start in starts:
        file.write_bytes(sound)
        zero(file, start)
        try:
            with closing(Course(room.root)) as course:
                assert course.book
        except Damaged:
            noticed += 1
        else:
            assert everything_in(room.root) == whole, start
    assert noticed > len(starts) / 2


@pytest.mark.parametrize("damage", ["start", "middle", "cut off", "emptied", "deleted"])
def test_the_message_on_a_damaged_gradebook_is_the_way_back(room, damage):
    file, before = room.root / "gradebook.sqlite", room.result("grades.csv")
    if damage in ("start", "middle"):
        zero(file, 0 if damage == "start" else file.read_bytes().index(b"def abo_em"))
    elif damage == "deleted":
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[: 100_000 * (damage == "cut off")])
    damaged = file.exists() and file.read_bytes()
    for command in (["release", "ps3"], ["backup", "x.zip"], ["status"]):
        message = room.run(*command, fails=True)
    assert not (room.root / "x.zip").exists()
    room.run(*message.split("`")[1].split()[1:])
    assert room.result("grades.csv") == before and "6 awaiting marking" in room.run("status")
    kept = [each.read_bytes() for each in room.root.glob("before-restore/*/gradebook.sqlite")]
    assert kept == ([] if damage == "deleted" else [damaged])


def test_a_backup_rebuilds_the_course_in_an_empty_folder(room, tmp_path):
    room.run("new", "mine")
    room.run("mark", "ps3", "s1", WRITTEN, 1.5)
    room.run("backup", tmp_path / "all.zip")
    assert (tmp_path / "all.zip").stat().st_mode & 0o077 == 0
    (elsewhere := tmp_path / "elsewhere").mkdir()
    biograde(elsewhere, "restore", tmp_path / "all.zip")
    assert (elsewhere / "results/ps3/grades.csv").read_text() == room.result("grades.csv")
    assert (elsewhere / "assignments/mine.py").exists()
    biograde(elsewhere, "release", "ps3")
    handout = Path("handouts/ps3/s1/ps3.ipynb")
    assert (elsewhere / handout).read_bytes() == (room.root / handout).read_bytes()


def test_restoring_by_mistake_loses_nothing_and_revives_no_link(room, tmp_path):
    room.run("links", "s1")
    room.run("backup", tmp_path / "old.zip")
    room.run("links", "--revoke", "s1")
    room.run("mark", "ps3", "s1", WRITTEN, 1.5)
    room.edit("title =", "attempts = 2\ntitle =")
    said = room.run("restore", tmp_path / "old.zip")
    assert "2 later changes" in said and "unmarked to 1.5" in said and "ps3.toml" in said
    assert room.total("s1") == AUTOMATIC_POINTS and "attempts = 2" not in room.toml.read_text()
    assert "with a link: 0 of 6" in room.run("links")
    room.run(*said.rpartition("run: biograde")[2].split())
    assert room.total("s1") == AUTOMATIC_POINTS + 1.5 and "attempts = 2" in room.toml.read_text()


def test_a_wrong_file_is_neither_restored_nor_overwritten(room, tmp_path):
    room.run("backup", "mine.zip")
    room.run("backup", "mine.zip")
    other = Classroom(tmp_path / "other", 1)
    other.run("backup", room.root / "other.zip")
    shutil.make_archive(room.root / "submissions", "zip", room.inbox)
    (room.root / "cut.zip").write_bytes((room.root / "mine.zip").read_bytes()[:20_000])
    before = (room.root / "gradebook.sqlite").read_bytes()
    for name, cause in {
        "other.zip": "another course",
        "submissions.zip": "neither a biograde backup",
        "roster.csv": "neither a biograde backup",
        "cut.zip": "damaged or cut off",
    }.items():
        assert cause in room.run("restore", name, fails=True)
        assert "no backup of this course" in room.run("backup", name, fails=True)
    assert "part of the course" in room.run("backup", "gradebook.sqlite", fails=True)
    assert (room.root / "gradebook.sqlite").read_bytes() == before


def test_each_day_of_use_has_a_copy_and_old_ones_go(room):
    (mine := room.root / "backups" / "mine.zip").write_text("The user's own.")
    start = datetime.now(UTC).replace(hour=8) + timedelta(1)
    with closing(Course(room.root)) as course:
        for day in range(20):
            for hour in range(2):
                keep_automatic_copy(course, start + timedelta(day, hours=hour))
    days = [copy.at.date() for copy in copies.made(room.root)]
    assert days == [(start + timedelta(day)).date() for day in range(6, 20)] and mine.exists()


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 2000), st.booleans(), st.integers(1, 150)), min_size=1))
def test_the_copies_stay_within_their_room_and_the_newest_stays(made):
    start = datetime(2027, 1, 1, tzinfo=UTC)
    given = sorted(
        copies.Copy(start + timedelta(hours=hour), regular, Path(str(n)), size)
        for n, (hour, regular, size) in enumerate(made)
    )
    kept = [copy for copy in given if copy not in copies.surplus(given, most_bytes=100)]
    assert kept[-1] == given[-1]
    assert len(kept) == 1 or sum(copy.size for copy in kept) <= 100


def test_the_history_cannot_be_rewritten(room):
    with closing(sqlite3.connect(room.root / "gradebook.sqlite")) as book:
        for statement in ("DELETE FROM fact", "UPDATE fact SET student = 's1'", "DELETE FROM log"):
            with pytest.raises(sqlite3.IntegrityError):
                book.execute(statement)


def test_a_small_course_loses_nothing_and_a_restore_keeps_the_old_results(room):
    room.run("override", "ps3", "s1", 3, "--reason", "Oral")
    (room.root / "gradebook.sqlite").unlink()
    room.run(*room.run("status", fails=True).split("`")[1].split()[1:])
    (kept,) = room.root.glob("before-restore/*/results/ps3/grades.csv")
    assert room.total("s1") == 3 and kept.read_text() == room.result("grades.csv")


def test_an_empty_folder_within_a_course_gets_a_copy(room):
    room.run("backup", "b.zip")
    room.run("override", "ps3", "s1", 3, "--reason", "Oral")
    (look := room.root / "look").mkdir()
    biograde(look, "restore", "../b.zip")
    assert (look / "gradebook.sqlite").exists() and "overridden" in room.result("grades.csv")


def test_a_backup_is_not_replaced_by_one_that_has_lost_an_assignment(room):
    room.run("backup", "b.zip")
    room.toml.unlink()
    assert "which the course has lost" in room.run("backup", "b.zip", fails=True)


def test_status_rebuilds_results_that_are_lost_or_of_another_gradebook(room, tmp_path):
    before = room.result("grades.csv")
    shutil.copy(room.root / "gradebook.sqlite", tmp_path)
    room.run("override", "ps3", "s1", 3, "--reason", "Oral")
    for mishap in (
        lambda: shutil.copy(tmp_path / "gradebook.sqlite", room.root),
        lambda: shutil.rmtree(room.root / "results"),
        (room.root / "results/ps3/grades.csv").unlink,
    ):
        mishap()
        room.run("status")
        assert room.result("grades.csv") == before
