"""The course's students. Each change to one of them is a new row."""

from collections.abc import Iterable

from msgspec import json

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.student import Student


def students(
    book: Gradebook, assignment: str | None = None, only: str | None = None
) -> list[Student]:
    """The course's students, or those who hold an assignment; by id."""
    query, values = "SELECT body, max(id) FROM enrolment AS e WHERE true", []
    if assignment is not None:
        query += " AND EXISTS (SELECT 1 FROM variant WHERE assignment = ? AND student = e.student)"
        values.append(assignment)
    if only is not None:
        query += " AND student = ?"
        values.append(only)
    rows = book.run(f"{query} GROUP BY student ORDER BY student", *values)
    return book.decode(b"[%b]" % b",".join([body for body, _ in rows]), list[Student])


def enrol(book: Gradebook, entry: int, changed: Iterable[Student]) -> None:
    rows = ((entry, student.id, json.encode(student)) for student in changed)
    book.run_many("INSERT INTO enrolment VALUES (NULL, ?, ?, ?)", rows)
