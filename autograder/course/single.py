"""Grade the one submission that otter or Gradescope presents, in a course made for the purpose."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.course.grading import grade_pending
from biograde.autograder.course.hand_in import upload
from biograde.autograder.course.pending import pending
from biograde.autograder.course.scores import Scores, score_of
from biograde.autograder.course.sightings import Sightings
from biograde.autograder.errors import InputError
from biograde.autograder.intake.collect import read_folder
from biograde.autograder.intake.work import choose_work
from biograde.autograder.lms.directory import EMAIL, NUMBER, Directory
from biograde.autograder.sandbox.runner import open_runner
from biograde.autograder.scoring.facts import Extended
from biograde.autograder.scoring.scores import Score

WHO = "gradescope"


@dataclass(frozen=True)
class Single:
    score: Score
    visibility: str
    """Gradescope's word for when the student may see the verdicts."""


def grade_one(
    assignment: Assignment, folder: Path, metadata: Mapping[str, Any], private: Path
) -> Single:
    """InputError if it cannot be told whose data the work is to be marked on."""
    with open_runner(1, private=[private, folder, assignment.course.root]) as runner:
        files, users = read_folder(folder, assignment.expected), metadata.get("users") or []
        student, is_sender = _whose(
            assignment, users, choose_work(files, assignment.expected).variant
        )
        created = metadata.get("created_at")
        # Never the clock, or running it again later would give another grade.
        at = datetime.fromisoformat(created) if created else None
        with assignment.book.transaction():
            sightings = Sightings(assignment, WHO, "handed in", student)
            sightings.keep(upload(assignment, student, files, "gradescope", at))
        _take_dates(assignment, student, is_sender, _last_date(metadata, "due_date"))
        grade_pending(assignment, pending(Scores(assignment, student)), runner)
    scores = Scores(assignment, student)
    return Single(scores.of(student), _visibility(scores, student, at, metadata))


def _whose(assignment: Assignment, users: list[Any], variant: str | None) -> tuple[str, bool]:
    """Whose data the work is marked on, and whether that student is known to have sent it."""
    directory = Directory(assignment.students.values())
    known: set[str] = set()
    for user in users:
        given = {EMAIL: user.get("email"), NUMBER: user.get("sid")}
        known |= directory.identified(
            {k: str(v) for k, v in given.items() if v}, user.get("name") or ""
        )
    if len(known) == 1:
        return min(known), True
    holder = assignment.holders.get(variant or "")
    if holder in assignment.students and (holder in known or not known):
        return holder, holder in known
    if assignment.release.original:
        return min(assignment.students), False
    raise InputError(
        f"This work cannot be graded yet: neither its sender nor its notebook's variant code is "
        f"known to this release of {assignment.name}. Please tell the course staff."
    )


def _last_date(metadata: Mapping[str, Any], *keys: str) -> float | None:
    """The latest of these dates, for the assignment and for each of its senders."""
    tables = (each.get("assignment") or {} for each in (metadata, *(metadata.get("users") or ())))
    dates = (table[key] for table in tables for key in keys if table.get(key))
    return max((datetime.fromisoformat(date).timestamp() for date in dates), default=None)


def _take_dates(assignment: Assignment, student: str, is_sender: bool, due: float | None) -> None:
    """Gradescope's due date counts where it is the later one, or the only one."""
    if assignment.policy.due is None:
        assignment.policy = dataclasses.replace(assignment.policy, due=due)
    ours = score_of(assignment, student).extension if is_sender else None
    extension = max(filter(None, (ours, due)), default=None)
    record(assignment, WHO, student, "took the due date", Extended(student, extension))


def _visibility(
    scores: Scores, student: str, at: datetime | None, metadata: Mapping[str, Any]
) -> str:
    """Gradescope shows `after_due_date` results once its own last date has passed."""
    policy = scores.assignment.policy
    if policy.full_feedback and scores.access(student, at.timestamp() if at else math.inf).started:
        return "visible"
    shown_at = _last_date(metadata, "due_date", "late_due_date") or policy.due
    # Gradescope takes no work after that, so the grace is no reason to wait.
    in_time = (
        shown_at is None or scores.access(student, (policy.with_grace(shown_at) or 0) + 60).closed
    )
    return "after_due_date" if in_time else "after_published"
