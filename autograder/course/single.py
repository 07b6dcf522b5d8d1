"""Grade the one submission that otter or Gradescope presents, in a course made for the purpose."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from biograde.autograder.course.adjust import extend
from biograde.autograder.course.assignment import Assignment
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
from biograde.autograder.scoring.scores import Score

WHO = "gradescope"


def grade_one(
    assignment: Assignment, folder: Path, metadata: Mapping[str, Any], private: Path
) -> Score:
    """InputError if it cannot be told whose data the work is to be marked on."""
    with open_runner(1, private=[private, folder, assignment.course.root]) as runner:
        files, users = read_folder(folder, assignment.expected), metadata.get("users") or []
        student = _whose(assignment, users, choose_work(files, assignment.expected).variant)
        created = metadata.get("created_at")
        # Never the clock, or running it again later would give another grade.
        at = datetime.fromisoformat(created) if created else None
        with assignment.book.transaction():
            sightings = Sightings(assignment, WHO, "handed in", student)
            sightings.keep(upload(assignment, student, files, "gradescope", at))
        _take_extension(assignment, student, users)
        grade_pending(assignment, pending(Scores(assignment, student)), runner)
    return score_of(assignment, student)


def _whose(assignment: Assignment, users: list[Any], variant: str | None) -> str:
    directory = Directory(assignment.students.values())
    known: set[str] = set()
    for user in users:
        given = {EMAIL: user.get("email"), NUMBER: user.get("sid")}
        known |= directory.identified(
            {k: str(v) for k, v in given.items() if v}, user.get("name") or ""
        )
    if len(known) == 1:
        return min(known)
    holder = assignment.holders.get(variant or "")
    if holder and (holder in known or not known):
        return holder
    if assignment.release.original:
        return min(assignment.students)
    raise InputError(
        f"This work cannot be graded yet: neither its sender nor its notebook's variant code is "
        f"known to this release of {assignment.name}. Please tell the course staff."
    )


def _take_extension(assignment: Assignment, student: str, users: list[Any]) -> None:
    """Gradescope's own due date for this student counts where it is the later one."""
    dates = [(user.get("assignment") or {}).get("due_date") for user in users]
    theirs = max((datetime.fromisoformat(date) for date in dates if date), default=None)
    ours = assignment.policy.due_for(score_of(assignment, student).extension)
    if theirs and (ours is None or theirs.timestamp() > ours):
        extend(assignment, WHO, student, theirs)
