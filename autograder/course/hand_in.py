"""Take a student's own upload, or say why not."""

from collections.abc import Mapping
from datetime import UTC, datetime

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.sightings import Sightings
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook.submissions import Hashed
from biograde.autograder.intake.model import HandIn
from biograde.autograder.intake.work import choose_work
from biograde.autograder.scoring.access import access
from biograde.autograder.scoring.attempts import PORTAL

MAX_UNREADABLE = 5
"""So many are kept, as proof that a student tried. They cost no attempt, so there is a limit."""


class Refused(InputError):
    """Nothing was stored."""


class Repeated(Exception):
    """These very files are the student's latest attempt, as after a double click."""

    def __init__(self, submission: int) -> None:
        self.submission = submission


def hand_in(assignment: Assignment, student: str, files: Mapping[str, bytes], now: float) -> int:
    """Return the submission's number, once it is on disk."""
    found = upload(assignment, student, files, PORTAL, datetime.fromtimestamp(now, UTC))
    # Racing uploads take turns here.
    with assignment.book.transaction():
        sightings = Sightings(assignment, student, f"handed in {found.source}", student)
        own = sightings.history.of(student)
        allowed = access(assignment.policy, own, sightings.history.published, now)
        if not allowed.closed and own.counting and own.counting.hash == Hashed.of(files).hash:
            raise Repeated(own.counting.id)
        if allowed.refusal:
            raise Refused(allowed.refusal)
        unreadable = sum(bool(attempt.unreadable) for attempt in own.attempts)
        if found.work.unreadable and unreadable >= MAX_UNREADABLE:
            raise Refused(f"{found.work.unreadable} This cost no attempt.")
        return sightings.keep(found)[0]


def upload(
    assignment: Assignment,
    student: str,
    files: Mapping[str, bytes],
    channel: str,
    at: datetime | None,
) -> HandIn:
    work = choose_work(files, assignment.expected)
    return HandIn(", ".join(files), files, work, student, "", at, lms=channel, paths=list(files))
