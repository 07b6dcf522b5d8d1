"""The log, and taking its entries back."""

from flask import Blueprint
from werkzeug import Response

from biograde.autograder.course import undo as undoing
from biograde.autograder.course.changes import log_of
from biograde.autograder.web.site import (
    assignment,
    changed,
    class_scores,
    one_page,
    page,
    seen,
    who,
)

pages = Blueprint("log", __name__, url_prefix="/staff/a/<assignment>/log")


@pages.get("/")
def entries() -> str:
    undoable = undoing.undoable(class_scores().scores.history)
    return page("staff/log.html", **one_page(log_of(assignment())[::-1]), undoable=undoable)


@pages.post("/<int:number>/undo")
def undo(number: int) -> Response:
    return changed(".entries", undoing.undo(assignment(), who(), number, seen()))
