"""Changes to the roster: what a new list would change, and dropping students."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from biograde.autograder.course import freshness
from biograde.autograder.course.assignment import Assignment, released_names
from biograde.autograder.course.folder import Course
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.gradebook import history, roster
from biograde.autograder.student import Student


@dataclass(frozen=True)
class RosterChanges:
    to_store: Sequence[Student]
    joined: Sequence[str]
    renamed: Sequence[str]
    """Such as `s1: Ann Lee is now Ann Ng`."""
    unlisted: Sequence[str]
    still_dropped: Sequence[str]


def roster_changes(known: Sequence[Student], listed: Sequence[Student]) -> RosterChanges:
    """`listed` are under the ids by which they are known."""
    before, ids = {student.id: student for student in known}, {student.id for student in listed}
    renamed = [
        f"{new.id}: {was} is now {now}"
        for new in listed
        if (old := before.get(new.id))
        for was, now in ((old.name, new.name), (old.email, new.email))
        if was and was != now
    ]
    return RosterChanges(
        [student for student in listed if before.get(student.id) != student],
        [student.id for student in listed if known and student.id not in before],
        renamed,
        [old.id for old in known if listed and old.id not in ids and not old.dropped],
        [student.id for student in listed if student.dropped],
    )


def drop(course: Course, who: str, ids: Sequence[str], *, back: bool = False) -> list[Student]:
    """Nothing of theirs is deleted. Return those for whom this changed anything."""
    book = course.book
    with book.transaction():
        known = {student.id: student for student in roster.students(book)}
        for id in ids:
            if id not in known:
                raise InputError(unknown("student", id, known))
        changed = [known[id] for id in dict.fromkeys(ids) if known[id].dropped == back]
        for student in changed:
            what = "brought back into the course" if back else "dropped from the course"
            entry = history.log(book, who, "", student.id, what)
            roster.enrol(book, entry, [replace(student, dropped=not back)])
        for name in released_names(course) if changed else ():
            freshness.mark_stale_in(course.root / "results" / name)
    return changed


def dropped(assignment: Assignment) -> list[Student]:
    return [student for student in assignment.ever_enrolled.values() if student.dropped]
