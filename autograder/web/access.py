"""Signing in, and the gate that every request passes."""

import os
import time

import limits
from flask import Blueprint, abort, current_app, g, request, session
from flask.typing import ResponseReturnValue
from werkzeug import Response

from biograde.autograder.course import links, sessions
from biograde.autograder.course.changes import last_entry
from biograde.autograder.course.scores import Scores
from biograde.autograder.student import Role
from biograde.autograder.web.site import (
    MAX_FORM,
    MAX_STAFF_UPLOAD,
    MAX_UPLOAD,
    go,
    page,
    site,
    unsaved_comment,
)

pages = Blueprint("access", __name__)

# By person and not by address, as a whole class may share one.
REQUESTS = limits.parse("600/minute")
COSTLY = {
    "student.upload": limits.parse("10/minute"),
    "practice.attempt": limits.parse("60/minute"),
    "practice.data_file": limits.parse("30/minute"),
}
BAD_LINKS = limits.parse("30/minute")
FILE_LIMITS = {
    "student.upload": MAX_UPLOAD,
    "student.upload_again": MAX_UPLOAD,
    "transfers.collect": MAX_STAFF_UPLOAD,
    "transfers.export": MAX_STAFF_UPLOAD,
}
AROUND_A_FILE = 64 * 1024
"""The bytes allowed for a form's other fields, so that a limit is that of the file itself."""


def gate() -> ResponseReturnValue | None:
    """Runs before a body is parsed."""
    g.now = time.time()
    if request.endpoint in (None, "static", "page_style") or request.blueprint == "access":
        return None
    role = _role_needed()
    if (person := _signed_in(role)) is None:
        if request.endpoint == "student.home" and _signed_in(Role.STAFF):
            return go("staff.home")
        return page("sign_in.html", unsaved=unsaved_comment()), 403
    g.role, g.person, g.name = role, person, person
    if role is Role.STUDENT:
        g.name = links.enrolled(site().course, person)[person].name
        _count(REQUESTS, person)
        if request.endpoint in COSTLY:
            _count(COSTLY[request.endpoint], person)
    if request.endpoint in FILE_LIMITS:
        request.max_content_length = body_limit()
        _refuse_files_over(FILE_LIMITS[request.endpoint])
    if "assignment_name" in g:
        _open_assignment(role, person)
    return None


def body_limit() -> int:
    """How many bytes this request may carry. It needs only the request's headers."""
    if request.endpoint in FILE_LIMITS and _signed_in(_role_needed()):
        return FILE_LIMITS[request.endpoint] + AROUND_A_FILE
    return MAX_FORM


def _refuse_files_over(limit: int) -> None:
    for file in request.files.values():
        if file.stream.seek(0, os.SEEK_END) > limit:
            abort(413)
        file.stream.seek(0)


def _role_needed() -> Role:
    """A page is for staff unless it is named here."""
    return Role.STUDENT if request.blueprint in ("student", "practice") else Role.STAFF


def _signed_in(role: Role) -> str | None:
    """The session is looked up each time, so that it ends at once with its link or a sign-out."""
    found = sessions.holder_of(site().course, session[role]) if role in session else None
    return found[1] if found and found[0] is role else None


def _count(limit: limits.RateLimitItem, key: str) -> None:
    if not current_app.extensions["limiter"].hit(limit, key):
        abort(429)


def _open_assignment(role: Role, person: str) -> None:
    opened = site().catalogue(g.assignment_name) or abort(404)
    if role is Role.STUDENT:
        if person not in opened.students:
            abort(404)
        g.scores = Scores(opened, person)
        g.access = g.scores.access(person, g.now)
        if not g.access.started:
            abort(404)
    else:
        # It is read before anything that the page shows, so no change can slip between.
        g.last_entry = last_entry(opened)
    g.assignment = opened


@pages.get("/in")
def sign_in_page() -> str:
    return page("sign_in.html")


@pages.get("/in#<path:rest>")
def escaped_link(rest: str) -> Response:
    """Some mail programs turn the `#` into `%23`, so that the token arrives in the path."""
    return go(".sign_in_page", _anchor=sessions.token_in(rest))


@pages.post("/in")
def sign_in() -> ResponseReturnValue:
    """A link is not used up, as a mail scanner may open it first."""
    if (begun := sessions.begin(site().course, request.form.get("link", ""))) is None:
        # Only failures count, so nobody can lock out the classmates at their address.
        _count(BAD_LINKS, request.remote_addr or "")
        return page("sign_in.html", failed=True), 403
    role, key = begun
    _end_sessions(role)
    session[role.value] = key
    return go(f"{role}.home")


def _end_sessions(*roles: Role) -> None:
    sessions.end(site().course, [session[role] for role in roles if role in session])


@pages.post("/out")
def sign_out() -> Response:
    _end_sessions(*Role)
    session.clear()
    return go("access.sign_in_page", "You are signed out.")
