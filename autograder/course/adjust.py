"""Give one student an extension, or set their total outright."""

import math
from datetime import datetime

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.errors import InputError
from biograde.autograder.rendering import points
from biograde.autograder.scoring.facts import Extended, Overridden, Override


def extend(assignment: Assignment, who: str, student: str, due: datetime | None) -> None:
    id, course = assignment.student(student).id, assignment.course
    moment = course.timestamp(due) if due else None
    what = f"extension until {course.clock(moment)}" if moment else "removed the extension"
    record(assignment, who, id, what, Extended(id, moment))


def override(
    assignment: Assignment, who: str, student: str, total: float | None, reason: str
) -> None:
    """An override has no late penalty. None takes it away."""
    id = assignment.student(student).id
    if total is None:
        record(assignment, who, id, "removed the override", Overridden(id, None))
        return
    if not reason.strip():
        raise InputError("An override needs a reason, which the student will see.")
    if not (math.isfinite(total) and 0 <= total <= assignment.maximum):
        raise InputError(
            f"{assignment.name} is out of {points(assignment.maximum)}, not {total:g}."
        )
    what = f"total set to {points(total)} ({reason})"
    record(assignment, who, id, what, Overridden(id, Override(total, reason)))
