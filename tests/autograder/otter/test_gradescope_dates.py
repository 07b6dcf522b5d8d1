from datetime import datetime

import pytest
from support.school import ANN, BO

from biograde.autograder.course import adjust
from biograde.autograder.course.release import release
from biograde.autograder.course.single import grade_one
from biograde.autograder.otter.gradescope import container_mb

KNOWN, STRANGER = {"sid": ANN}, {"email": "who@example.org", "name": "No One"}


def graded(school, user, **dates):
    (folder := school.scratch / "submission").mkdir()
    (folder / "ps3.ipynb").write_bytes(school.notebook(ANN))
    dates = {key: f"2026-02-{day:02}T12:00:00+00:00" for key, day in dates.items()}
    metadata = {"created_at": "2026-02-05T11:00:00+00:00", "users": [user], "assignment": dates}
    done = grade_one(school.assignment, folder, metadata, folder)
    return done.score.total, done.visibility


@pytest.mark.parametrize(
    ("user", "dates", "expected"),
    [
        (KNOWN, {"due_date": 3}, (40, "after_published")),
        (KNOWN, {"due_date": 3, "late_due_date": 10}, (40, "after_due_date")),
        (STRANGER, {"due_date": 3}, (32, "after_due_date")),
        (STRANGER, {"due_date": 4}, (36, "after_due_date")),
    ],
)
def test_an_extension_is_its_students_alone_and_keeps_the_verdicts_back(
    school, user, dates, expected
):
    school.set("due = 2026-02-03T12:00:00\nlate_percent_per_day = 10")
    release(school.course, "ps3", [], "ta", original=True, redraw=True)
    for student in (ANN, BO):
        adjust.extend(school.assignment, "ta", student, datetime(2026, 2, 9))
    assert graded(school, user, **dates) == expected


def test_the_containers_memory_is_read_or_taken_to_be_gradescopes_default(tmp_path):
    limit = tmp_path / "memory.max"
    for text, megabytes in (("max", 768), (str(2**63 - 4096), 768), (f"{3 * 2**30}\n", 3072)):
        limit.write_text(text)
        assert container_mb([limit, tmp_path / "absent"]) == megabytes
