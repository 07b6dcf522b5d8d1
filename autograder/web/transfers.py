"""Work that comes in from an LMS, and grades that go back to it."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import flask
from flask import Blueprint, g, request
from werkzeug import Response

from biograde.autograder.course import export as exporting
from biograde.autograder.course.collect import collect as take_in
from biograde.autograder.errors import InputError
from biograde.autograder.intake.entries import safe_path
from biograde.autograder.lms.archives import LMS_NAMES
from biograde.autograder.scoring.scores import Status
from biograde.autograder.web.site import (
    MAX_STAFF_UPLOAD,
    assignment,
    class_scores,
    go,
    page,
    site,
    who,
)

pages = Blueprint("transfers", __name__, url_prefix="/staff/a/<assignment>")
MAX_NAME_BYTES = 240


@contextmanager
def _uploaded() -> Iterator[Path]:
    """The form's file under its own name, which tells intake where it came from."""
    if not (file := request.files.get("file")):
        raise InputError("Choose a file first.")
    name = Path(safe_path(file.filename or "")).name
    if not name.strip(".") or not name.isprintable() or len(name.encode()) > MAX_NAME_BYTES:
        raise InputError("Give the file a shorter, plainer name.")
    # Within the course, where student code cannot read.
    with tempfile.TemporaryDirectory(prefix=".upload-", dir=site().course.root) as folder:
        file.save(Path(folder, name))
        try:
            yield Path(folder, name)
        except InputError as error:
            raise InputError(str(error).replace(f"{Path(folder)}{os.sep}", "")) from None


@pages.get("/collect")
def progress() -> str:
    statuses = Counter(score.status for score in class_scores().by_student.values())
    return page(
        "staff/collect.html",
        handed_in=statuses.total() - statuses[Status.MISSING],
        waiting=statuses[Status.UNGRADED],
        statuses=statuses,
        most=MAX_STAFF_UPLOAD,
    )


@pages.post("/collect")
def collect() -> Response:
    with _uploaded() as path:
        found = take_in(assignment(), who(), path)
    message = (
        f"Collected {path.name}: {found.new} new, {found.unchanged} unchanged, "
        f"{found.unmatched} unmatched, {found.ignored} ignored."
    )
    return go(".progress", message)


def _folder() -> Path:
    return assignment().folder("staff").resolve() / "exports"


@pages.get("/export")
def exports(**result: object) -> str:
    unsettled = sum(not score.settled for score in class_scores().by_student.values())
    return page(
        "staff/export.html",
        published=class_scores().scores.history.published,
        unsettled=unsettled,
        systems=LMS_NAMES,
        **result,
    )


@pages.post("/export")
def export() -> str:
    current, form = assignment(), request.form
    partial = "partial" in form
    if form["kind"] == "gradebook":
        with _uploaded() as source:
            out = _folder() / f"{current.name}-{source.name}"
            column = form.get("column", "").strip() or None
            filled = exporting.export_into(current, source, out, column=column, partial=partial)
        return exports(file=out.name, filled=filled)
    if form["kind"] == "feedback":
        out = _folder() / f"{current.name}-feedback.zip"
        left_out = exporting.export_feedback(current, out, form["lms"], g.now, partial=partial)
        return exports(file=out.name, left_out=left_out.unplaced, withheld=left_out.withheld)
    out = _folder() / "final_grades.csv"
    exporting.export_otter(current, out, partial=partial)
    return exports(file=out.name)


@pages.get("/export/<file>")
def exported(file: str) -> Response:
    return flask.send_from_directory(_folder(), file, as_attachment=True)
