"""Working through the flags."""

from flask import Blueprint, request
from werkzeug import Response

from biograde.autograder.course import assign as assigning
from biograde.autograder.course.dismiss import dismiss_flag, restore_flags
from biograde.autograder.course.settle import settle_lateness, settle_order
from biograde.autograder.errors import InputError
from biograde.autograder.web.site import (
    assignment,
    changed,
    class_scores,
    go,
    one_page,
    page,
    seen,
    typed_days,
    typed_time,
    who,
)

pages = Blueprint("flags", __name__, url_prefix="/staff/a/<assignment>/flags")


@pages.get("/")
def flags() -> str:
    summary = class_scores().summary
    return page(
        "staff/flags.html",
        **one_page([flag for kind in summary.flags_by_kind.values() for flag in kind]),
        summary=summary,
        holds=summary.holds,
        dismissed=len(class_scores().scores.history.dismissed),
    )


@pages.post("/dismiss")
def dismiss() -> Response:
    for flag in class_scores().summary.flags:
        if flag.key == request.form["flag"]:
            dismiss_flag(assignment(), who(), flag)
    return go(".flags", "Dismissed the flag.")


@pages.post("/restore")
def restore() -> Response:
    restore_flags(assignment(), who())
    return go(".flags")


@pages.post("/assign/<int:number>")
def assign(number: int) -> Response:
    student = None if "clear" in request.form else request.form.get("student", "").strip()
    if student == "":
        raise InputError("Type the id of the student whose file this is.")
    at = typed_time("submitted")
    return changed(
        ".flags", assigning.assign(assignment(), who(), f"#{number}", student, at, seen())
    )


@pages.post("/reassign/<id>")
def reassign(id: str) -> Response:
    holder = request.form["holder"]
    return changed(".flags", assigning.reassign(assignment(), who(), id, holder, seen()))


@pages.post("/settle")
def settle() -> Response:
    if (how := request.form["how"]) != "days":
        entry = settle_order(assignment(), who(), [], best=how == "best", seen=seen())
    else:
        entry = settle_lateness(assignment(), who(), [], typed_days(), seen())
    return changed(".flags", entry)
