"""Staff pages: the course, the class, one student, and one notebook."""

from collections import Counter

from flask import Blueprint, abort, g, request
from werkzeug import Response

from biograde.autograder.course import adjust, links, roster, settle
from biograde.autograder.course import publish as publishing
from biograde.autograder.course.changes import log_of
from biograde.autograder.course.scores import Scores
from biograde.autograder.lms.directory import name_words
from biograde.autograder.reports.attempts import handed_in
from biograde.autograder.scoring.scores import Status
from biograde.autograder.student import Role, Student
from biograde.autograder.web.site import (
    assignment,
    changed,
    class_scores,
    go,
    one_page,
    page,
    seen,
    site,
    typed_days,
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
        assignments=[(each, publishing.is_published(each)) for each in catalogue.all()],
        faults=dict(catalogue.faults),
        link_form=links.new_form(site().course),
        link_counts=links.counts(site().course),
    )


@pages.get("/a/<assignment>/")
def report() -> str:
    summary = class_scores().summary
    fault = site().catalogue.faults.get(assignment().name)
    return page("staff/report.html", summary=summary, fault=fault)


@pages.get("/a/<assignment>/students")
def students() -> str:
    everyone = class_scores().by_student.values()
    search, status = request.args.get("search", "").strip()[:200], request.args.get("status", "")
    found = [s for s in everyone if status in ("", s.status) and _fits(s.student, search)]
    counts = Counter(s.status for s in everyone)
    return page(
        "staff/students.html",
        **one_page(found),
        search=search,
        handed_in=handed_in,
        dropped=roster.dropped(assignment()),
        status=status,
        counts={each: counts[each] for each in Status if counts[each] or each == status},
    )


def _fits(student: Student, search: str) -> bool:
    """Each word must occur, in any order, whatever the case, accents and punctuation."""
    if not search:
        return True
    known = student.name, student.id, student.email, *student.identifiers.values()
    run_together = " ".join("".join(name_words(text)) for text in known)
    words = ["".join(name_words(word)) for word in search.replace(",", " ").split()]
    return any(words) and all(word in run_together for word in words)


def _student(id: str) -> Student:
    return assignment().students.get(id) or abort(404)


@pages.get("/a/<assignment>/students/<id>")
def student(id: str, link: str = "") -> str:
    scores = Scores(assignment(), _student(id).id)
    score = scores.of(id)
    return page(
        "staff/student.html",
        score=score,
        feedback=scores.feedback(score, None) if score.questions else None,
        access=scores.access(id, g.now),
        attempts=scores.attempt_rows(score),
        holder=assignment().holders[scores.variant_of(id, score.attempt)],
        log=log_of(assignment(), id),
        link_form=links.new_form(site().course),
        linked=id in links.with_link(site().course, Role.STUDENT),
        link=link,
    )


@pages.post("/a/<assignment>/students/<id>/extension")
def extend(id: str) -> Response:
    due = None if "clear" in request.form else typed_time("due")
    return changed(".student", adjust.extend(assignment(), who(), id, due, seen()), id=id)


@pages.post("/a/<assignment>/students/<id>/override")
def override(id: str) -> Response:
    total = None if "clear" in request.form else typed_number("total")
    reason = "" if total is None else request.form.get("reason", "")
    return changed(
        ".student", adjust.override(assignment(), who(), id, total, reason, seen()), id=id
    )


@pages.post("/a/<assignment>/students/<id>/choose")
def choose(id: str) -> Response:
    number = request.form.get("attempt", 0, type=int)
    return changed(".student", settle.choose(assignment(), who(), id, number, seen()), id=id)


@pages.post("/a/<assignment>/students/<id>/lateness")
def lateness(id: str) -> Response:
    entry = settle.settle_lateness(assignment(), who(), [id], typed_days(), seen())
    return changed(".student", entry, id=id)


@pages.post("/a/<assignment>/students/<id>/drop")
def drop(id: str) -> Response:
    back = "clear" in request.form
    roster.drop(site().course, who(), [id], back=back)
    done = (
        "is back in the course" if back else "is dropped, and no table or export has their totals"
    )
    return go(".students", f"{id} {done}.")


@pages.post("/a/<assignment>/publish")
def publish() -> Response:
    published = "clear" not in request.form
    publishing.publish(assignment(), who(), published)
    return go("transfers.exports", f"{'Published' if published else 'Withdrew'} the solutions.")
