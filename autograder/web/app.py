"""The Flask application: its pages, and the protections that they all share."""

from typing import Any

import flask
from flask import Flask, g, request
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from biograde.autograder.course.catalogue import Catalogue
from biograde.autograder.course.changes import Conflict
from biograde.autograder.course.folder import Course
from biograde.autograder.disk import MB, PACKAGE
from biograde.autograder.errors import InputError
from biograde.autograder.web import (
    access,
    flags,
    links,
    log,
    marking,
    notebooks,
    practice,
    staff,
    student,
    transfers,
)
from biograde.autograder.web.site import MAX_FORM, Site, page, unsaved_comment

TEMPLATES = PACKAGE / "templates"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
EXPLANATIONS = {
    404: "There is no such page.",
    429: "That was too many requests in a row. Wait a minute, and try again.",
    500: "Something went wrong on the server. Work that has a receipt is safe.",
}


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def create_app(course: Course) -> Flask:
    app = Flask(__name__, static_folder=TEMPLATES / "web" / "static")
    app.session_interface = _Sessions()
    app.config.update(
        SECRET_KEY=course.secret_for("sessions"),
        # Cookies ignore the port, and one machine may serve two courses.
        SESSION_COOKIE_NAME=f"biograde-{course.secret_for('cookie').hex()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=MAX_FORM,
        WTF_CSRF_TIME_LIMIT=None,  # a page may stand open all night before a deadline
        WTF_CSRF_SSL_STRICT=False,  # it needs the Referer, which we tell browsers not to send
    )
    app.extensions["biograde"] = Site(course, Catalogue(course))
    app.extensions["limiter"] = FixedWindowRateLimiter(MemoryStorage())
    app.before_request(access.gate)
    CSRFProtect(app)
    for_staff = staff, links, flags, log, marking, notebooks, transfers
    for module in (access, student, practice, *for_staff):
        app.register_blueprint(module.pages)

    @app.get("/page.css")
    def page_style() -> Response:
        style = b"".join((TEMPLATES / name).read_bytes() for name in ("page.css", "answer.css"))
        reply = Response(style, mimetype="text/css", headers={"Cache-Control": "no-cache"})
        reply.add_etag()
        return reply.make_conditional(request)

    @app.url_value_preprocessor
    def take_assignment(endpoint: str | None, values: dict[str, Any] | None) -> None:
        if values and "assignment" in values:
            g.assignment_name = values.pop("assignment")

    @app.url_defaults
    def keep_assignment(endpoint: str, values: dict[str, Any]) -> None:
        if "assignment_name" in g and app.url_map.is_endpoint_expecting(endpoint, "assignment"):
            values.setdefault("assignment", g.assignment_name)

    app.after_request(_protect)
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(InputError, _refuse)
    return app


def _protect(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.endpoint not in ("static", "page_style"):
        response.headers["Cache-Control"] = "no-store"
    return response


def _explain(error: HTTPException) -> ResponseReturnValue:
    code = error.code or 500
    text = EXPLANATIONS.get(code, error.description)
    if isinstance(error, CSRFError):
        text = "That form is out of date, or cookies are blocked. Go back, reload and try again."
    elif code == 413:
        text = f"That is larger than the limit of {(request.max_content_length or 0) // MB} MB."
    return page("error.html", heading=error.name, text=text, unsaved=unsaved_comment()), code


def _refuse(error: InputError) -> ResponseReturnValue:
    """These messages name the course's files and students, so they are for staff alone."""
    text, status = str(error), 409 if isinstance(error, Conflict) else 400
    if g.get("role") != "staff":
        flask.current_app.logger.error(text)
        text = "This page cannot be made just now. Please tell your instructor."
    return page(
        "error.html", heading="That did not work", text=text, unsaved=unsaved_comment()
    ), status
