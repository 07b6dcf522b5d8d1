"""Take a student's own upload, or say why not."""

from collections.abc import Mapping
from datetime import UTC, datetime

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.scores import Scores
from biograde.autograder.course.sightings import Sightings
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook.submissions import Hashed
from biograde.autograder.intake.model import HandIn, Work
from biograde.autograder.intake.work import choose_work
from biograde.autograder.marking.plan import plan
from biograde.autograder.scoring.access import access
from biograde.autograder.scoring.attempts import PORTAL, Attempt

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
    flaw = flaw_in(assignment, student, found.work)
    # Racing uploads take turns here.
    with assignment.book.transaction():
        sightings = Sightings(assignment, student, f"handed in {found.source}", student)
        own = sightings.history.of(student)
        allowed = access(assignment.policy, sightings.history, student, now)
        if not allowed.closed and (repeated := _repeated(assignment, student, files)):
            raise Repeated(repeated.id)
        if allowed.refusal:
            raise Refused(allowed.refusal)
        if flaw:
            raise Refused(f"{flaw} This cost no attempt.")
        unreadable = sum(bool(attempt.unreadable) for attempt in own.attempts)
        if found.work.unreadable and unreadable >= MAX_UNREADABLE:
            raise Refused(f"{found.work.unreadable} This cost no attempt.")
        return sightings.keep(found)[0]


def flaw_in(assignment: Assignment, student: str, work: Work) -> str:
    if work.unreadable:
        return ""
    if work.damaged:
        return f"{work.filename} is cut off or damaged. Save it again, and hand that file in."
    if plan(work, assignment.given_to(student), assignment.settings.limits).untouched:
        return (
            f"{work.filename} holds no answers. Save your work, and check that you chose the "
            "right file."
        )
    return ""


def _repeated(assignment: Assignment, student: str, files: Mapping[str, bytes]) -> Attempt | None:
    """The attempt that these bytes would only stand in for, whatever they are called."""
    scores, content = Scores(assignment, student), Hashed.of(files).content
    alike = [each for each in scores.attempts(student) if each.content == content and each.sure]
    if alike and not assignment.policy.best_counts:
        score = scores.of(student)
        counting = None if score.attempt_in_doubt else score.attempt
        alike = [each for each in alike if each == counting or each.unreadable]
    return alike[-1] if alike else None


def upload(
    assignment: Assignment,
    student: str,
    files: Mapping[str, bytes],
    channel: str,
    at: datetime | None,
) -> HandIn:
    work = choose_work(files, assignment.expected)
    return HandIn(", ".join(files), files, work, student, "", at, lms=channel, paths=list(files))
