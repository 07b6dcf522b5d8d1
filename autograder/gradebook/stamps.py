"""Cheap questions by which a reader learns that something is new, whoever wrote it."""

from typing import NamedTuple

from biograde.autograder.gradebook.database import Gradebook


def anything(book: Gradebook) -> int:
    """This changes whenever another connection has written."""
    return int(book.value("PRAGMA data_version"))


def release(book: Gradebook, assignment: str) -> tuple[object, ...] | None:
    """This changes with a release and with the roster. It is None before the first release."""
    rows = book.run(
        "SELECT body, (SELECT max(rowid) FROM variant), (SELECT max(id) FROM enrolment)"
        " FROM release WHERE assignment = ?",
        assignment,
    )
    return tuple(rows[0]) if rows else None


class ScoresStamp(NamedTuple):
    facts: int | None
    marks: int | None


def scores(book: Gradebook, assignment: str) -> ScoresStamp:
    """This changes with each fact and each set of marks."""
    (row,) = book.run(
        "SELECT (SELECT max(id) FROM fact WHERE assignment = ?1),"
        " (SELECT max(id) FROM marks WHERE assignment = ?1)",
        assignment,
    )
    return ScoresStamp(*row)
