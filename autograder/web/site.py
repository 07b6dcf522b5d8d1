"""What every view needs: the course, the assignment in the address, and the page frame."""

import io
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import flask
from flask import current_app, g, request
from flask_wtf.csrf import generate_csrf
from werkzeug import Response

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.catalogue import Catalogue
from biograde.autograder.course.folder import Course
from biograde.autograder.course.score_cache import ClassScores, ScoreCache
from biograde.autograder.course.undo import effect_of
from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError
from biograde.autograder.rendering import render
from biograde.autograder.student import Role
from biograde.autograder.tables import parse_number

MAX_FORM = 1 * MB
MAX_UPLOAD = 20 * MB
MAX_STAFF_UPLOAD = 250 * MB
PAGE = 100


@dataclass
class Site:
    course: Course
    catalogue: Catalogue
    scores: ScoreCache = field(default_factory=ScoreCache)
    viewing: dict[tuple[str, str, str], tuple[str, float]] = field(default_factory=dict)
    """For each assignment, part and marker: whose answer they last opened, and when."""


def site() -> Site:
    found: Site = current_app.extensions["biograde"]
    return found


def assignment() -> Assignment:
    found: Assignment = g.assignment
    return found


def class_scores() -> ClassScores:
    return site().scores(assignment())


def who() -> str:
    """The student's id, or the staff member's name."""
    return str(g.person)


def page(template: str, /, **context: Any) -> str:
    course = site().course
    frame: dict[str, Any] = {
        "url_for": flask.url_for,
        "csrf_token": generate_csrf,
        "messages": flask.get_flashed_messages(with_categories=True),
        "endpoint": request.endpoint,
        "g": g,
        "course": course,
        "clock": course.clock,
        "assignment": g.get("assignment"),
        "last_entry": g.get("last_entry"),
        "effect": None,
    }
    entry = g.get("changed") or request.args.get("changed", type=int)
    if entry and g.get("role") is Role.STAFF and "assignment" in g and template != "error.html":
        frame["effect"] = effect_of(assignment(), entry)
    return render(f"web/{template}", **frame | context)


def go(endpoint: str, message: str = "", /, **values: Any) -> Response:
    if message:
        flask.flash(message, "done")
    return flask.redirect(flask.url_for(endpoint, **values), 303)


def changed(endpoint: str, entry: int, /, **values: Any) -> Response:
    """Go to a page that says which totals the entry changed, and offers to undo it."""
    return go(endpoint, changed=entry, **values)


def unsaved_comment() -> str:
    """A marker's, for a page that is shown in place of saving it."""
    ours = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    small = (request.content_length or 0) <= MAX_FORM
    marking = request.endpoint == "marking.answer"
    return request.form.get("comment", "") if marking and ours and small else ""


def seen() -> int | None:
    """The last entry of the log when the form was made."""
    return request.form.get("seen", type=int)


def download(name: str, content: bytes) -> Response:
    """Never shown in the browser, whatever the file says it is."""
    safe = "".join(c if c.isprintable() and c not in "/\\" else "_" for c in name)
    return flask.send_file(
        io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=safe
    )


def one_page(rows: list[Any]) -> dict[str, Any]:
    """What the `pager` macro needs, and this page's rows."""
    last = max(1, -(-len(rows) // PAGE))
    number = min(last, max(1, request.args.get("page", 1, type=int)))
    return {"rows": rows[PAGE * (number - 1) : PAGE * number], "number": number, "last": last}


def typed_number(field: str) -> float | None:
    text = request.form.get(field, "").strip()
    try:
        return parse_number(text) if text else None
    except ValueError:
        raise InputError(f"{text[:40]!r} is not a number.") from None


def typed_time(field: str) -> datetime | None:
    if not (text := request.form.get(field, "").strip()):
        return None
    try:
        if 2000 <= (moment := datetime.fromisoformat(text)).year <= 2200:
            return moment
    except ValueError:
        pass
    raise InputError(f"{text[:40]!r} is not a time such as 2027-02-05 17:00.")


def typed_days() -> int:
    if (days := typed_number("days")) is None or not days.is_integer():
        raise InputError("Type the days late as a whole number.")
    return int(days)
