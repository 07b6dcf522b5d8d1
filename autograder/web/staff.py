"""Staff pages: the course, the class, one student, and one notebook."""

from collections import Counter

from flask import Blueprint, abort, g, request
from werkzeug import Response

from biograde.autograder import figures
from biograde.autograder.course import staff
from biograde.autograder.course.standings import Status, standing_of
from biograde.autograder.course.window import window_of
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import issued, links, submissions
from biograde.autograder.gradebook.links import Role
from biograde.autograder.gradebook.submissions import Submission
from biograde.autograder.intake.work import choose_work
from biograde.autograder.pages.feedback import feedback_context
from biograde.autograder.student import Student
from biograde.autograder.tables import csv_bytes
from biograde.autograder.web.originals import as_handed_in
from biograde.autograder.web.site import (
    download,
    go,
    one_page,
    page,
    released,
    roll,
    site,
    typed_number,
    typed_time,
    who,
)

pages = Blueprint("staff", __name__, url_prefix="/staff")


@pages.get("/")
def home() -> str:
    catalogue = site().catalogue
    return page(
        "staff/home.html",
        assignments=catalogue.all(),
        faults=dict(catalogue.faults),
        unlinked=len(links.students_without(site().course.book)),
    )


@pages.post("/links")
def mail_merge() -> Response:
    book = site().course.book
    with book.transaction():
        if not (students := links.students_without(book)):
            raise InputError("Every student has a link already.")
        rows = links.mail_merge(book, who(), students, request.host_url)
    return download("links.csv", csv_bytes(rows))


@pages.get("/a/<assignment>/")
def report() -> str:
    summary = roll().summary
    chart = figures.histogram(summary.histogram, "Students by their share of the points, so far.")
    fault = site().catalogue.faults.get(released().name)
    return page("staff/report.html", summary=summary, chart=chart, fault=fault)


@pages.get("/a/<assignment>/students")
def students() -> str:
    everyone = roll().standings.values()
    search, status = request.args.get("search", "").strip(), request.args.get("status", "")
    found = [
        s
        for s in everyone
        if status in ("", s.status)
        and search.casefold() in f"{s.student.name} {s.student.id} {s.student.email}".casefold()
    ]
    counts = Counter(s.status for s in everyone)
    return page(
        "staff/students.html",
        **one_page(found),
        search=search,
        status=status,
        counts={each: counts[each] for each in Status if counts[each] or each == status},
    )


def _student(id: str) -> Student:
    found = issued.students(released().book, released().name, id)
    return found[0] if found else abort(404)


@pages.get("/a/<assignment>/students/<id>")
def student(id: str, link: str = "") -> str:
    current = released()
    book, standing = current.book, standing_of(current, _student(id).id)
    context: dict[str, object] = {"standing": standing}
    paper = current.paper(id)
    if standing.parts:
        context = feedback_context(current, standing, paper, full=True)
    return page(
        "staff/student.html",
        **context,
        window=window_of(current, id, g.now),
        attempts=submissions.received(book, current.name, id),
        holder=current.expected().variants[paper.code],
        history=[entry for entry in book.history(current.name) if entry[2] == id],
        linked=id in links.holders(book, Role.STUDENT),
        link=link,
    )


@pages.post("/a/<assignment>/students/<id>/extension")
def extend(id: str) -> Response:
    due = None if "clear" in request.form else typed_time("due")
    staff.extend(released(), who(), id, due)
    return go(".student", "Saved the extension." if due else "Removed the extension.", id=id)


@pages.post("/a/<assignment>/students/<id>/override")
def override(id: str) -> Response:
    total = None if "clear" in request.form else typed_number("total")
    reason = "" if total is None else request.form.get("reason", "")
    staff.override(released(), who(), id, total, reason)
    return go(".student", "Removed the override." if total is None else "Set the total.", id=id)


@pages.post("/a/<assignment>/students/<id>/link")
def link(id: str) -> Response | str:
    whose = released().book, who(), Role.STUDENT, _student(id).id
    if "clear" in request.form:
        links.revoke(*whose)
        return go(".student", "Revoked the link, and signed the student out.", id=id)
    return student(id, links.make(*whose, request.host_url))


def _submission(number: int) -> Submission:
    everything = submissions.received(released().book, released().name)
    return next((s for s in everything if s.id == number), None) or abort(404)


@pages.get("/a/<assignment>/submissions/<int:number>")
def notebook(number: int) -> str:
    """The cells' source, as text. The page names nobody, as markers come here too."""
    files = submissions.files_of(released().book, _submission(number).id)
    work = choose_work(files, released().expected())
    return page("staff/notebook.html", work=work, number=number)


@pages.get("/a/<assignment>/submissions/<int:number>/file")
def notebook_file(number: int) -> Response:
    return download(*as_handed_in(released().book, _submission(number).id))


@pages.post("/a/<assignment>/publish")
def publish() -> Response:
    published = "clear" not in request.form
    staff.publish(released(), who(), published)
    return go("transfers.exports", f"{'Published' if published else 'Withdrew'} the solutions.")
