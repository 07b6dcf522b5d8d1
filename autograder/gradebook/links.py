"""Private sign-in links, at most one a person, and their sessions. Only hashes are kept."""

import hashlib
import time

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.student import Role

MAX_SESSIONS = 20
"""For each link. A further sign-in ends the oldest."""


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


def begin_session(book: Gradebook, token: str, key: str) -> None:
    link = _hash(token)
    book.run("INSERT INTO session VALUES (NULL, ?, ?)", _hash(key), link)
    surplus = "SELECT id FROM session WHERE link = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    book.run(f"DELETE FROM session WHERE id IN ({surplus})", link, MAX_SESSIONS)


def end_session(book: Gradebook, key: str) -> None:
    book.run("DELETE FROM session WHERE hash = ?", _hash(key))


def end_all_sessions(book: Gradebook) -> None:
    """A backup in the first format has no such table."""
    if book.value("SELECT 1 FROM sqlite_master WHERE name = 'session'"):
        book.run("DELETE FROM session")


def session_holder(book: Gradebook, key: str) -> tuple[Role, str] | None:
    """A session lasts only as long as the link that began it."""
    query = "SELECT role, person FROM session JOIN link ON link = link.hash WHERE session.hash = ?"
    rows = book.run(query, _hash(key))
    return (Role(rows[0][0]), rows[0][1]) if rows else None
