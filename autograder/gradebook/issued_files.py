"""The data files that students were given. Each is stored once, however many have it."""

import zlib

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.errors import Damaged


def save(book: Gradebook, assignment: str, digest: str, compressed: bytes) -> None:
    book.run("INSERT OR IGNORE INTO issued_file VALUES (?, ?, ?)", assignment, digest, compressed)


def content(book: Gradebook, assignment: str, digest: str) -> bytes:
    query = "SELECT content FROM issued_file WHERE assignment = ? AND digest = ?"
    try:
        return zlib.decompress(book.value(query, assignment, digest) or b"")
    except zlib.error as error:
        raise Damaged(book.path, "a data file cannot be read") from error


def any_in(book: Gradebook, assignment: str) -> bool:
    return bool(book.value("SELECT 1 FROM issued_file WHERE assignment = ? LIMIT 1", assignment))


def forget(book: Gradebook, assignment: str) -> None:
    book.run("DELETE FROM issued_file WHERE assignment = ?", assignment)
