from zoneinfo import ZoneInfo

import pytest
from support.lms import SUBMITTED, simulated_class, write_gradebook, write_worksheet

from biograde.autograder.lms.worksheet import Listing, read_submission_times

ZONE = ZoneInfo("Europe/Berlin")
PEOPLE = simulated_class(2)


@pytest.mark.parametrize("options", [{}, {"blind": True}, {"teams": {PEOPLE[0].number: "A"}}])
def test_every_kind_of_worksheet(tmp_path, options):
    path = write_worksheet(tmp_path / "w.csv", PEOPLE, {PEOPLE[0].number: SUBMITTED}, **options)
    assert read_submission_times(path, ZONE) == {
        "730000": Listing(True, SUBMITTED.replace(tzinfo=ZONE)),
        "730001": Listing(False, None),
    }


@pytest.mark.parametrize(
    ("status", "time", "submitted"),
    [
        ("No submission - Assignment is overdue by: 2 days", "2026-02-03 21:14", False),
        ("Submitted for grading - 9 days 2 hours late", "2/3/2026 21:14", True),
        ("", "-", False),
    ],
)
def test_rows_without_a_time(tmp_path, status, time, submitted):
    path = tmp_path / "w.csv"
    path.write_text(f"Identifier,Status,Last modified (submission)\nParticipant 1,{status},{time}")
    assert read_submission_times(path, ZONE) == {"1": Listing(submitted, None)}


def test_other_files_list_nothing(tmp_path):
    (tmp_path / "notes.txt").write_text("Hello")
    for path in (tmp_path / "notes.txt", write_gradebook(tmp_path / "g.csv", "canvas", PEOPLE)):
        assert read_submission_times(path, ZONE) == {}
