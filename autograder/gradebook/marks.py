"""What each submission answered, its automatic marks, and the settings that they were given by."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec import Struct, json

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import MarkedWork


class Scheme(Struct, frozen=True):
    """What the course's own files say about marking.

    Nothing of biograde's code or defaults is compared, so that an upgrade outdates no mark.
    """

    points: dict[str, float]
    run: str | None
    """A digest of what the code is run with. None for marks that were just migrated."""
    problems: dict[str, str] = {}
    """For each problem, a digest of its precision and of the course's own code for it."""
    engine: str = ""
    """A digest of the biograde that gave the marks. It only saves `regrade` some work."""
    marked_at: float = 0
    """For migrated marks, when the last was given."""

    def runs_like(self, other: "Scheme") -> bool:
        return self.run == other.run and self.points.keys() == other.points.keys()

    def marks_like(self, other: "Scheme") -> bool:
        return (self.run, self.points, self.problems) == (other.run, other.points, other.problems)


class Saved(NamedTuple):
    """One set of a submission's marks."""

    submission: int
    variant: str
    entry: int
    """That of the regrade which gave them in place of others, or 0."""
    serial: int
    faulty: bool
    scheme: Scheme


def saved(
    book: Gradebook, assignment: str, submissions: Collection[int] | None = None
) -> list[Saved]:
    """By default, for all submissions. A regrade's come after those that it replaced."""
    query = "SELECT submission, variant, entry, id, faulty, scheme FROM marks WHERE"
    if submissions is None:
        rows = book.run(f"{query} assignment = ?", assignment)
    else:
        chosen = json.encode(list(submissions)).decode()
        rows = book.run(f"{query} submission IN (SELECT value FROM json_each(?))", chosen)
    known = schemes(book, assignment) if rows else {}
    return [Saved._make((*row, known[scheme])) for *row, scheme in sorted(rows)]


def schemes(book: Gradebook, assignment: str) -> dict[int, Scheme]:
    rows = book.run("SELECT id, body FROM scheme WHERE assignment = ?", assignment)
    return {id: book.decode(body, Scheme) for id, body in rows}


def scheme_number(book: Gradebook, assignment: str, scheme: Scheme) -> int:
    """The scheme is stored if it is new."""
    for id, known in schemes(book, assignment).items():
        if known == scheme:
            return id
    query = "INSERT INTO scheme VALUES (NULL, ?, ?) RETURNING id"
    return int(book.value(query, assignment, json.encode(scheme)))


def save_scheme(book: Gradebook, number: int, scheme: Scheme) -> None:
    book.run("UPDATE scheme SET body = ? WHERE id = ?", json.encode(scheme), number)


def work_of(book: Gradebook, saved: Saved) -> MarkedWork | None:
    """None if a regrade has replaced these marks meanwhile."""
    body = book.value("SELECT body FROM marks WHERE id = ?", saved.serial)
    return None if body is None else book.decode(body, MarkedWork)


def save_work(
    book: Gradebook,
    assignment: str,
    submission: int,
    variant: str,
    entry: int,
    scheme: int,
    work: MarkedWork,
) -> None:
    row = assignment, submission, scheme, variant, work.faulty, json.encode(work), entry
    book.run("INSERT OR REPLACE INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row)


_ANSWERS = "FROM answers WHERE submission = ? AND variant = ?"


def answers_of(book: Gradebook, submission: int, variant: str) -> Answers | None:
    body = book.value(f"SELECT body {_ANSWERS}", submission, variant)
    return None if body is None else book.decode(body, Answers)


def has_answers(book: Gradebook, submission: int, variant: str) -> bool:
    return bool(book.value(f"SELECT 1 {_ANSWERS}", submission, variant))


def save_answers(book: Gradebook, submission: int, variant: str, answers: Answers | None) -> None:
    """None is for a run that failed, after which earlier answers must not be used."""
    book.run(f"DELETE {_ANSWERS}", submission, variant)
    if answers:
        book.run("INSERT INTO answers VALUES (?, ?, ?)", submission, variant, json.encode(answers))


class Unmarked(NamedTuple):
    submission: int
    assignment: str
    student: str
    fact: int
    """The last that was recorded about it."""


def unmarked_from(book: Gradebook, channel: str) -> list[Unmarked]:
    """The submissions that came this way and have no marks, oldest first."""
    rows = book.run(
        """SELECT new.id, last.assignment, last.student, last.id
        FROM (SELECT id FROM submission EXCEPT SELECT submission FROM marks) AS new
        JOIN fact AS last ON last.id = (SELECT max(id) FROM fact WHERE submission = new.id)
        WHERE last.student != '' AND EXISTS (SELECT 1 FROM fact
            WHERE submission = new.id AND json_extract(CAST(body AS TEXT), '$.channel') = ?)
        ORDER BY new.id""",
        channel,
    )
    return [Unmarked(*row) for row in rows]
