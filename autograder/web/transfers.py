"""Work that comes in from an LMS, and grades that go back to it."""

import os
import re
import secrets
import shutil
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
from biograde.autograder.course.send_feedback import export_feedback, lms_used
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
    typed_number,
    who,
)

pages = Blueprint("transfers", __name__, url_prefix="/staff/a/<assignment>")
MAX_NAME_BYTES = 240
EXPORT_SECONDS = 24 * 3600
_OPTION = re.compile(r"\(--[a-z-]+\)")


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
        found = take_in(assignment(), who(), path, temporary=True)
    message = (
        f"Collected {path.name}: {found.new} new, {found.unchanged} unchanged, "
        f"{found.unmatched} unmatched, {found.ignored} ignored."
    )
    return go(".progress", message, changed=found.entry)


def _exports() -> Path:
    return assignment().folder("staff").resolve() / "exports"


def _new_folder() -> Path:
    """Each export has its own, so that two tabs cannot overwrite each other's."""
    for old in _exports().glob("*/"):
        if g.now - old.stat().st_mtime > EXPORT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    return _exports() / secrets.token_hex(8)


@pages.get("/export")
def exports(**result: object) -> str:
    everyone = class_scores()
    scores, history = everyone.by_student.values(), everyone.scores.history
    return page(
        "staff/export.html",
        published=history.published,
        unsettled=sum(not score.settled and not score.hold for score in scores),
        held=sum(score.hold is not None for score in scores),
        systems=LMS_NAMES,
        usual_system=request.form.get("lms") or lms_used(history),
        **result,
    )


@contextmanager
def _in_the_forms_words() -> Iterator[None]:
    """A refusal names the option that would help. Here that is a field of the form."""
    try:
        yield
    except InputError as error:
        if (text := _OPTION.sub("(go back to the form)", str(error))) == str(error):
            raise
        raise InputError(text) from None


@pages.post("/export")
@_in_the_forms_words()
def export() -> str:
    current, form, folder = assignment(), request.form, _new_folder()
    partial = "partial" in form
    if form["kind"] == "gradebook":
        with _uploaded() as source:
            out = folder / f"{current.name}-{source.name}"
            column, out_of = form.get("column", "").strip() or None, typed_number("out_of")
            done = exporting.export_into(
                current, who(), source, out, column=column, out_of=out_of, partial=partial
            )
    elif form["kind"] == "feedback":
        out = folder / f"{current.name}-feedback.zip"
        done = export_feedback(current, out, form["lms"], g.now, partial=partial)
    elif form["kind"] == "grades":
        out = folder / f"{current.name}-grades.csv"
        done = exporting.export_grades(current, out)
    else:
        out = folder / "final_grades.csv"
        done = exporting.export_otter(current, out, partial=partial)
    g.changed = done.entry
    return exports(folder=folder.name, file=out.name, done=done)


@pages.get("/export/<folder>/<file>")
def exported(folder: str, file: str) -> Response:
    return flask.send_from_directory(_exports(), f"{folder}/{file}", as_attachment=True)
