"""Let people into the web pages, by private links."""

from collections.abc import Sequence
from pathlib import Path

from biograde.autograder.course.folder import Course
from biograde.autograder.disk import replacing
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history, links, roster
from biograde.autograder.student import Role, Student
from biograde.autograder.tables import csv_bytes


def make_link(course: Course, who: str, role: Role, person: str, site: str) -> str:
    """Return a link that replaces the person's old one.

    The token follows a `#`, so browsers leave it out of requests, and thus out of logs.
    """
    with course.book.transaction():
        token = links.new_token(course.book, role, person)
        history.log(course.book, who, "", "", f"made a link for {role} {person}")
    return f"{site.rstrip('/')}/in#{token}"


def revoke_link(course: Course, who: str, role: Role, person: str) -> None:
    with course.book.transaction():
        links.revoke(course.book, role, person)
        history.log(course.book, who, "", "", f"revoked the link of {role} {person}")


def holder_of(course: Course, token: str) -> tuple[Role, str] | None:
    return links.holder(course.book, token)


def with_link(course: Course, role: Role) -> set[str]:
    return links.holders(course.book, role)


def enrolled(course: Course, only: str | None = None) -> dict[str, Student]:
    return {student.id: student for student in roster.students(course.book, only=only)}


def without_link(course: Course) -> list[Student]:
    have = with_link(course, Role.STUDENT)
    return [student for id, student in enrolled(course).items() if id not in have]


def mail_merge(
    course: Course, who: str, named: Sequence[Student], site: str, out: Path | None = None
) -> tuple[int, bytes]:
    """New links for these students, or else for all who have none: how many, and their table.

    Unless the table can be written to `out`, no link changes.
    """
    with course.book.transaction():
        if not (students := named or without_link(course)):
            raise InputError("No student lacks a link. To replace some, give their ids or --all.")
        rows = [
            [s.id, s.name, s.email, make_link(course, who, Role.STUDENT, s.id, site)]
            for s in students
        ]
        table = csv_bytes([["id", "name", "email", "link"], *rows])
        if out:
            if out.exists():
                raise InputError(f"{out}: it exists, and may hold the only copy of some links.")
            with replacing(out, mode=0o600) as file:
                file.write(table)
    return len(students), table
