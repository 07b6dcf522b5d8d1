"""Give one student an extension, or set their total outright."""

import math
from datetime import datetime

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record, require_unchanged
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history
from biograde.autograder.rendering import points
from biograde.autograder.scoring.facts import Extended, Overridden, Override


def extend(
    assignment: Assignment, who: str, student: str, due: datetime | None, seen: int | None = None
) -> int:
    id, course, policy = assignment.student(student).id, assignment.course, assignment.policy
    if due is None:
        return _adjust(assignment, who, "removed the extension", Extended(id, None), seen)
    moment, for_all = course.timestamp(due), policy.due or policy.closes
    if for_all and moment <= for_all:
        raise InputError(
            f"{course.clock(moment)} is no extension: everyone has until {course.clock(for_all)}."
        )
    what = f"extension until {course.clock(moment)}"
    return _adjust(assignment, who, what, Extended(id, moment), seen)


def override(
    assignment: Assignment,
    who: str,
    student: str,
    total: float | None,
    reason: str,
    seen: int | None = None,
) -> int:
    """An override has no late penalty. None takes it away."""
    id, maximum = assignment.student(student).id, assignment.maximum
    if total is None:
        return _adjust(assignment, who, "removed the override", Overridden(id, None), seen)
    if not reason.strip():
        raise InputError("An override needs a reason, which the student will see.")
    if not (math.isfinite(total) and 0 <= total <= maximum):
        raise InputError(f"{assignment.name} is out of {points(maximum)}, not {total:g}.")
    what = f"total set to {points(total)} ({reason})"
    return _adjust(assignment, who, what, Overridden(id, Override(total, reason)), seen)


def _adjust(
    assignment: Assignment, who: str, what: str, fact: Extended | Overridden, seen: int | None
) -> int:
    with assignment.book.transaction():
        known = history.load(assignment.book, assignment.name, fact.student)
        require_unchanged(assignment, known, seen, [fact.student])
        return record(assignment, who, fact.student, what, fact)
