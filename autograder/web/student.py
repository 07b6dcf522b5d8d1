"""A student's own pages. No address here names a student: that comes from the session."""

from functools import partial

import flask
import limits
from flask import Blueprint, abort, g, request
from werkzeug import Response

from biograde.autograder.course import feedback_uploads
from biograde.autograder.course.hand_in import Refused, Repeated, hand_in
from biograde.autograder.course.handouts import handout_download
from biograde.autograder.course.scores import Scores
from biograde.autograder.course.student_view import own_attempt_rows
from biograde.autograder.course.submitted import as_handed_in
from biograde.autograder.reports.attempts import AttemptRow
from biograde.autograder.reports.solutions import solution_of
from biograde.autograder.scoring.scores import Score
from biograde.autograder.web.site import MAX_UPLOAD, assignment, download, go, page, site, who

pages = Blueprint("student", __name__)
MAX_NAME = 200
FEEDBACK_UPLOADS = limits.parse("20/hour")


@pages.get("/")
def home() -> str:
    own = [Scores(each, who()) for each in site().catalogue.all() if who() in each.students]
    rows = [(each.assignment, each.access(who(), g.now), each.of(who())) for each in own]
    rows.sort(key=lambda row: (row[1].closed, not row[1].started))
    return page("student/home.html", rows=rows)


def _scores() -> Scores:
    own: Scores = g.scores
    return own


def _rows(final: Score) -> list[AttemptRow]:
    return own_attempt_rows(_scores(), final)


def _own(rows: list[AttemptRow], number: int) -> AttemptRow:
    return next((row for row in rows if row.attempt.id == number), None) or abort(404)


@pages.get("/a/<assignment>/")
def overview() -> str:
    score = _scores().of(who())
    attempts = _rows(score)
    return page("student/assignment.html", score=score, attempts=attempts, most=MAX_UPLOAD)


@pages.get("/a/<assignment>/sheet")
def sheet() -> str:
    given = assignment().given_to(who())
    return page("student/sheet.html", problem_set=given, preface=assignment().settings.intro)


@pages.get("/a/<assignment>/solutions")
def solutions() -> str | Response:
    if not g.access.solutions:
        return go(".overview")
    scores = _scores()
    variant = scores.variant_of(who(), scores.of(who()).attempt)
    return page(
        "student/solutions.html",
        problems=assignment().problem_set(variant).problems,
        solve=partial(solution_of, class_closed=g.access.class_closed),
    )


@pages.get("/a/<assignment>/handout")
def notebook() -> Response:
    return download(*handout_download(assignment(), who()))


def _uploaded() -> tuple[str, bytes]:
    if request.form.get("student", who()) != who():
        raise Refused(
            "That page was opened for another student, and this browser has since signed in "
            f"as {g.name}. Open your own link again."
        )
    if not (file := request.files.get("work")):
        raise Refused("Choose a file first.")
    name = (file.filename or "").replace("\\", "/").rpartition("/")[2][-MAX_NAME:]
    return "".join(filter(str.isprintable, name)).lstrip(".") or "upload", file.read()


@pages.post("/a/<assignment>/attempts")
def upload() -> Response:
    try:
        number = hand_in(assignment(), who(), dict([_uploaded()]), g.now)
    except Repeated as repeated:
        message = "We already have this very file, so it cost no further attempt."
        return go(".attempt", message, number=repeated.submission)
    except Refused as refusal:
        flask.flash(f"Not handed in. {str(refusal)[:600]}", "failed")
        return go(".overview")
    return go(".attempt", number=number)


@pages.get("/a/<assignment>/attempts/<int:number>")
def attempt(number: int) -> str:
    """The receipt, and the feedback once there is any."""
    scores = _scores()
    rows = _rows(final := scores.of(who()))
    row = _own(rows, number)
    upload, score = row.attempt, final if row.counts else row.score
    earlier = [each for each in rows[: rows.index(row)] if each.state == "does not count"]
    foreign = upload.variant not in (None, scores.variant_of(who(), upload))
    return page(
        "student/attempt.html",
        feedback=scores.feedback(score, g.access) if score.questions else None,
        upload=upload,
        row=row,
        rows=rows,
        replaced=earlier[-1] if earlier and row.counts else None,
        days_late=assignment().policy.days_late(upload, final.extension)[0],
        held=final.hold is not None,
        foreign=foreign and not assignment().release.original,
    )


@pages.get("/a/<assignment>/attempts/<int:number>/file")
def attempt_file(number: int) -> Response:
    row = _own(_rows(_scores().of(who())), number)
    return download(*as_handed_in(assignment(), row.attempt))


@pages.get("/a/<assignment>/again")
def again() -> str | Response:
    """The form for an upload that does not count, and the feedback on the last one."""
    if not g.access.uploads_for_feedback:
        return go(".overview")
    waiting = feedback_uploads.is_waiting(current := assignment(), who())
    checked = None if waiting else feedback_uploads.last_checked(_scores(), who())
    shown = checked and feedback_uploads.feedback_on(current, checked, g.access)
    return page(
        "student/again.html", waiting=waiting, checked=checked, problems=shown, most=MAX_UPLOAD
    )


@pages.post("/a/<assignment>/again")
def upload_again() -> Response:
    """It has an address of its own, so that no change of the dates can make an attempt of it."""
    limiter = flask.current_app.extensions["limiter"]
    try:
        if not limiter.test(FEEDBACK_UPLOADS, who()):
            raise Refused(f"You can send {FEEDBACK_UPLOADS.amount} of these an hour.")
        feedback_uploads.submit(_scores(), who(), *_uploaded(), g.now)
        limiter.hit(FEEDBACK_UPLOADS, who())
    except Refused as refusal:
        flask.flash(f"Not taken. {refusal}", "failed")
    return go(".again")
