"""The log, and the facts that belong to its entries. Both are only ever appended to."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import json

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.scoring.facts import (
    AboutAFile,
    AnyFact,
    Extended,
    Reassigned,
    Recorded,
    Seen,
)
from biograde.autograder.scoring.history import History

_ONE_STUDENT = """
    SELECT id FROM fact WHERE assignment = ?1 AND student IN ('', ?3) AND submission IS NULL
    UNION ALL SELECT id FROM fact WHERE submission IN
        (SELECT submission FROM fact WHERE assignment = ?1 AND student = ?3 AND ?3 != '')
"""
"""The facts about the class, about the student, and about every file that was ever theirs."""


class Entry(NamedTuple):
    number: int
    at: float
    who: str
    assignment: str
    student: str
    what: str


def log(book: Gradebook, who: str, assignment: str, student: str, what: str) -> int:
    """Return the new entry's number."""
    query = "INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id"
    return int(book.value(query, time.time(), who, assignment, student, what))


def entries(book: Gradebook, assignment: str, student: str | None = None) -> list[Entry]:
    """Oldest first."""
    query, whose = "SELECT * FROM log WHERE assignment = ?", [student] * (student is not None)
    rows = book.run(f"{query}{' AND student = ?' * len(whose)} ORDER BY id", assignment, *whose)
    return [Entry(*row) for row in rows]


def entry(book: Gradebook, assignment: str, number: int) -> Entry | None:
    rows = book.run("SELECT * FROM log WHERE assignment = ? AND id = ?", assignment, number)
    return Entry(*rows[0]) if rows else None


def entries_after(book: Gradebook, number: int) -> list[Entry]:
    """Of the whole course."""
    return [Entry(*row) for row in book.run("SELECT * FROM log WHERE id > ? ORDER BY id", number)]


def last_entry(book: Gradebook) -> int:
    return int(book.value("SELECT max(id) FROM log") or 0)


def append(book: Gradebook, entry: int, assignment: str, facts: Iterable[AnyFact]) -> None:
    rows = ((entry, assignment, _whose(fact), _file(fact), json.encode(fact)) for fact in facts)
    book.run_many("INSERT INTO fact VALUES (NULL, ?, ?, ?, ?, ?)", rows)


def _whose(fact: AnyFact) -> str:
    """When a student may see solutions depends on those who share their data, so these two kinds
    of fact are read with the class's."""
    return "" if isinstance(fact, Extended | Reassigned) else getattr(fact, "student", None) or ""


def _file(fact: AnyFact) -> int | None:
    if isinstance(fact, Seen):
        return fact.submission.id
    return fact.submission if isinstance(fact, AboutAFile) else None


def recorded(
    book: Gradebook, assignment: str, student: str | None = None, after: int = 0
) -> list[Recorded]:
    """With a `student`, just the facts that their score depends on."""
    whose = [student] * (student is not None)
    chosen = f"id IN ({_ONE_STUDENT})" if whose else "assignment = ?1"
    query = f"SELECT id, entry, body FROM fact WHERE {chosen} AND id > ?2 ORDER BY id"
    rows = book.run(query, assignment, after, *whose)
    return book.decode(b"[%b]" % b",".join([b"[%d,%d,%b]" % row for row in rows]), list[Recorded])


def load(book: Gradebook, assignment: str, student: str | None = None) -> History:
    return History(recorded(book, assignment, student))


def about_the_class(book: Gradebook, assignment: str) -> History:
    """The rubrics, the flags and the publication, without reading anyone's own facts."""
    return load(book, assignment, student="")
