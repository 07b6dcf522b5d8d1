"""A gradebook with just what another machine needs to grade one assignment."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from biograde.autograder.gradebook import history, opening, roster
from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.scoring.facts import AnyFact


def write_extract(live: Gradebook, assignment: str, facts: Iterable[AnyFact], path: Path) -> None:
    """It holds the release, its students and these facts, but no secret, submission or mark."""
    opening.create(path)
    students = roster.students(live, assignment)
    with closing(Gradebook(path)) as book:
        book.run("PRAGMA synchronous = OFF")
        book.run("ATTACH ? AS live", str(live.path))
        for table in ("release", "variant", "issued_file"):
            query = f"INSERT INTO main.{table} SELECT * FROM live.{table} WHERE assignment = ?"
            book.run(query, assignment)
        book.run("DETACH live")
        with book.transaction():
            entry = history.log(book, "biograde", assignment, "", "copied for grading elsewhere")
            roster.enrol(book, entry, students)
            history.append(book, entry, assignment, facts)
