"""Working through the flags."""

from flask import Blueprint, request
from werkzeug import Response

from biograde.autograder.course import assign as assigning
from biograde.autograder.course.dismiss import dismiss_flag, restore_flags
from biograde.autograder.errors import InputError
from biograde.autograder.web.site import (
    assignment,
    class_scores,
    go,
    one_page,
    page,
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
        names=summary.names,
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
    assigning.assign(assignment(), who(), f"#{number}", student, typed_time("submitted"))
    return go(".flags", f"Submission #{number} now belongs to {student or 'nobody'}.")


@pages.post("/reassign/<id>")
def reassign(id: str) -> Response:
    holder = request.form["holder"]
    assigning.reassign(assignment(), who(), id, holder)
    return go(".flags", f"{id} is now marked on the data of {holder}.")
