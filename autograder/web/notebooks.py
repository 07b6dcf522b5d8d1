"""Staff read a whole notebook, or download it."""

from flask import Blueprint, abort
from werkzeug import Response

from biograde.autograder.course.submitted import as_handed_in, work_in
from biograde.autograder.notebook.whole import whole_notebook
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.web.site import assignment, class_scores, download, page

pages = Blueprint("notebooks", __name__, url_prefix="/staff")


def _attempt(number: int) -> Attempt:
    return class_scores().scores.history.attempts.get(number) or abort(404)


@pages.get("/a/<assignment>/submissions/<int:number>")
def notebook(number: int) -> str:
    """The page names nobody, as markers come here too."""
    work = work_in(assignment(), _attempt(number))
    return page("staff/notebook.html", work=work, shown=whole_notebook(work), number=number)


@pages.get("/a/<assignment>/submissions/<int:number>/file")
def notebook_file(number: int) -> Response:
    return download(*as_handed_in(assignment(), _attempt(number)))
