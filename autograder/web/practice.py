"""The practice pages."""

import secrets

from flask import Blueprint, abort, request
from werkzeug import Response

from biograde.autograder.course import practice
from biograde.autograder.web.site import assignment, go, page

pages = Blueprint("practice", __name__, url_prefix="/a/<assignment>/practice/<problem>")
MAX_ANSWER = 5_000


def _offered(problem: str) -> str:
    return problem if problem in practice.offered(assignment()) else abort(404)


@pages.get("/")
def fresh(problem: str) -> Response:
    return go(".attempt", problem=_offered(problem), seed=secrets.randbelow(10**9))


@pages.route("/<int(max=999999999):seed>", methods=["GET", "POST"])
def attempt(problem: str, seed: int) -> str:
    drawn = practice.practice_problem(assignment(), _offered(problem), seed)
    questions = practice.typeable(drawn)
    typed = {q.info.id: request.form.get(f"answer-{q.info.id}", "").strip() for q in questions}
    if any(len(text) > MAX_ANSWER for text in typed.values()):
        abort(400, f"An answer may have at most {MAX_ANSWER:,} characters.")
    return page(
        "student/practice.html",
        problem=drawn,
        questions=questions,
        typed=typed,
        most=MAX_ANSWER,
        items=practice.check(drawn, typed, solutions="solve" in request.form),
        focus=request.form.get("check", ""),
    )
