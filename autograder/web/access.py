"""Signing in, and the gate that every request passes."""

import time

import limits
from flask import Blueprint, abort, current_app, g, request, session
from flask.typing import ResponseReturnValue
from werkzeug import Response

from biograde.autograder.course import links
from biograde.autograder.course.changes import last_entry
from biograde.autograder.course.scores import Scores
from biograde.autograder.student import Role
from biograde.autograder.web.site import MAX_STAFF_UPLOAD, MAX_UPLOAD, go, page, site

pages = Blueprint("access", __name__)

# By person and not by address, as a whole class may share one.
REQUESTS = limits.parse("600/minute")
COSTLY = {
    "student.upload": limits.parse("10/minute"),
    "practice.attempt": limits.parse("60/minute"),
}
BAD_LINKS = limits.parse("30/minute")
BODY_LIMITS = {
    "student.upload": MAX_UPLOAD,
    "transfers.collect": MAX_STAFF_UPLOAD,
    "transfers.export": MAX_STAFF_UPLOAD,
}


def gate() -> ResponseReturnValue | None:
    """Runs before a body is parsed. A page is for staff unless it is named here."""
    g.now = time.time()
    if request.endpoint in (None, "static", "page_style") or request.blueprint == "access":
        return None
    role = Role.STUDENT if request.blueprint in ("student", "practice") else Role.STAFF
    if (person := _signed_in(role)) is None:
        if request.endpoint == "student.home" and _signed_in(Role.STAFF):
            return go("staff.home")
        return page("sign_in.html"), 403
    g.role, g.person, g.name = role, person, person
    if role is Role.STUDENT:
        g.name = links.enrolled(site().course, person)[person].name
        _count(REQUESTS, person)
        if request.endpoint in COSTLY:
            _count(COSTLY[request.endpoint], person)
    if request.endpoint in BODY_LIMITS:
        request.max_content_length = BODY_LIMITS[request.endpoint]
    if "assignment_name" in g:
        _open_assignment(role, person)
    return None


def _signed_in(role: Role) -> str | None:
    """The link is looked up each time, so revoking it ends the sessions that it began."""
    found = links.holder_of(site().course, session[role]) if role in session else None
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


@pages.post("/in")
def sign_in() -> ResponseReturnValue:
    """A link is not used up, as a mail scanner may open it first."""
    token = request.form.get("link", "").strip().rpartition("#")[2]
    if (found := links.holder_of(site().course, token)) is None:
        # Only failures count, so nobody can lock out the classmates at their address.
        _count(BAD_LINKS, request.remote_addr or "")
        return page("sign_in.html", failed=True), 403
    session[found[0].value] = token
    return go(f"{found[0]}.home")


@pages.post("/out")
def sign_out() -> Response:
    session.clear()
    return go("access.sign_in_page", "You are signed out.")
