"""Signing in by a link, and out again.

A cookie holds a key of its own and not the link, so a copy of it is worthless after signing out.
"""

import re
import secrets
from collections.abc import Iterable
from urllib.parse import unquote

from biograde.autograder.course.folder import Course
from biograde.autograder.course.links import TOKEN_BYTES, active
from biograde.autograder.gradebook import links
from biograde.autograder.student import Role

_TOKEN = re.compile(f"[0-9a-f]{{{2 * TOKEN_BYTES}}}")


def token_in(link: str) -> str:
    """Mail programs escape the `#`, and take in the punctuation that follows a link."""
    found = _TOKEN.search(unquote(link).rpartition("#")[2].lower())
    return found[0] if found else ""


def begin(course: Course, link: str) -> tuple[Role, str] | None:
    """The holder's role and the new session's key, if the link works."""
    token, key = token_in(link), secrets.token_hex(TOKEN_BYTES)
    if not (found := _unless_dropped(course, links.holder(course.book, token))):
        return None
    with course.book.transaction():
        links.begin_session(course.book, token, key)
    return found[0], key


def end(course: Course, keys: Iterable[str]) -> None:
    for key in keys:
        with course.book.transaction():
            links.end_session(course.book, key)


def holder_of(course: Course, key: str) -> tuple[Role, str] | None:
    return _unless_dropped(course, links.session_holder(course.book, key))


def _unless_dropped(course: Course, holder: tuple[Role, str] | None) -> tuple[Role, str] | None:
    """A dropped student keeps their link, but it lets nobody in until they are brought back."""
    if holder and holder[0] is Role.STUDENT and not active(course, holder[1]):
        return None
    return holder
