"""The practice pages."""

import secrets
import threading
from typing import NamedTuple

from flask import Blueprint, abort, current_app, request
from werkzeug import Response

from biograde.autograder.course import practice
from biograde.autograder.web.site import assignment, download, go, page, who

pages = Blueprint("practice", __name__, url_prefix="/a/<assignment>/practice/<problem>")
MAX_ANSWER = 5_000
MAX_FORMS = 2_000
_PROBLEM = "/<int(max=999999999):seed>"


class _Form(NamedTuple):
    typed: dict[str, str]
    solve: bool = False
    focus: str = ""


class _RecentForms:
    """In memory alone. Pasted tables would not fit into an address or a cookie."""

    def __init__(self) -> None:
        self._forms: dict[tuple[str, ...], _Form] = {}
        self._lock = threading.Lock()

    def get(self, key: tuple[str, ...]) -> _Form | None:
        return self._forms.get(key)

    def keep(self, key: tuple[str, ...], form: _Form) -> None:
        with self._lock:
            self._forms[key] = form
            if len(self._forms) > MAX_FORMS:
                del self._forms[next(iter(self._forms))]


def _forms() -> _RecentForms:
    forms: _RecentForms = current_app.extensions.setdefault("practice", _RecentForms())
    return forms


def _key(token: str) -> tuple[str, ...]:
    return who(), request.path, token


def _offered(problem: str) -> str:
    return problem if problem in practice.offered(assignment()) else abort(404)


@pages.get("/")
def fresh(problem: str) -> Response:
    return go(".attempt", problem=_offered(problem), seed=secrets.randbelow(10**9))


@pages.get(_PROBLEM)
def attempt(problem: str, seed: int) -> str:
    drawn = practice.practice_problem(assignment(), _offered(problem), seed)
    form = _forms().get(_key(request.args.get("form", "")))
    return page(
        "student/practice.html",
        problem=drawn,
        seed=seed,
        questions=practice.typeable(drawn),
        form=form or _Form({}),
        forgotten="form" in request.args and form is None,
        most=MAX_ANSWER,
        items=practice.check(drawn, form.typed, solutions=form.solve) if form else {},
    )


@pages.get(f"{_PROBLEM}/file")
def data_file(problem: str, seed: int) -> Response:
    files = practice.practice_problem(assignment(), _offered(problem), seed).files()
    if (name := request.args.get("name", "")) not in files:
        return go(".attempt", problem=problem, seed=seed)
    return download(name, files[name]())


@pages.post(_PROBLEM)
def check(problem: str, seed: int) -> Response:
    """It leads on to a page that Back and Reload can fetch without sending the form again."""
    parts = (part.id for part in practice.offered(assignment())[_offered(problem)].asked)
    typed = {id: request.form.get(f"answer-{id}", "").replace("\r\n", "\n").strip() for id in parts}
    if any(len(text) > MAX_ANSWER for text in typed.values()):
        abort(400, f"An answer may have at most {MAX_ANSWER:,} characters.")
    focus = request.form["check"] if request.form.get("check") in typed else ""
    token = secrets.token_hex(8)
    _forms().keep(_key(token), _Form(typed, "solve" in request.form, focus))
    anchor = focus or next(iter(typed), None)
    return go(".attempt", problem=problem, seed=seed, form=token, _anchor=anchor)
