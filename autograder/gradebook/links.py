"""Private sign-in links. Each person has at most one, and only its hash is kept."""

import hashlib
import time

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.student import Role


def _hash(token: str) -> str:
    # A token is 192 unpredictable bits, so a salt or a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def set_token(book: Gradebook, role: Role, person: str, token: str) -> None:
    """It replaces the person's old one."""
    row = role, person, _hash(token), time.time()
    book.run("INSERT OR REPLACE INTO link VALUES (?, ?, ?, ?)", *row)


def revoke(book: Gradebook, role: Role, person: str) -> None:
    book.run("DELETE FROM link WHERE role = ? AND person = ?", role, person)


def holder(book: Gradebook, token: str) -> tuple[Role, str] | None:
    rows = book.run("SELECT role, person FROM link WHERE hash = ?", _hash(token))
    return (Role(rows[0][0]), rows[0][1]) if rows else None


def holders(book: Gradebook, role: Role) -> set[str]:
    return {name for (name,) in book.run("SELECT person FROM link WHERE role = ?", role)}
