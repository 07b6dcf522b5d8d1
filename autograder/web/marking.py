"""Marking one question across the class, with the names hidden."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from flask import Blueprint, abort, g, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from biograde.autograder.course.answer_to_mark import AnswerToMark
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import Conflict
from biograde.autograder.course.mark import WouldReplace
from biograde.autograder.course.score_cache import ClassScores
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import digest
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.scoring.scores import QuestionScore, Status
from biograde.autograder.web.marking_form import MarkingForm, packed
from biograde.autograder.web.site import assignment, class_scores, go, page, site, who

pages = Blueprint("marking", __name__, url_prefix="/staff/a/<assignment>/marking")
RESERVED_SECONDS = 300
"""For so long, an answer that one marker has open is passed over for the others."""


@lru_cache(maxsize=16)
def _aliases(current: Assignment) -> dict[str, str]:
    """Alias to student id, in an order that says nothing about who is who."""
    secret, ids = current.course.secret_for("aliases"), current.students
    return dict(sorted((digest(secret, current.name, id).hex()[:10], id) for id in ids))


def _part(id: str) -> QuestionInfo:
    return assignment().questions.get(id) or abort(404)


def _pile(part: QuestionInfo, everyone: ClassScores) -> dict[str, QuestionScore]:
    """By alias, the answers that staff have marked or have yet to."""
    pile = {}
    for alias, id in _aliases(assignment()).items():
        score = everyone.by_student[id].questions.get(part.id)
        if score and (score.points is None or score.verdict is Verdict.MARKED):
            pile[alias] = score
    return pile


def _left(pile: Mapping[str, QuestionScore]) -> list[str]:
    return [alias for alias, score in pile.items() if score.points is None]


def _other_markers(part: QuestionInfo) -> dict[str, str]:
    """By the alias that they have open."""
    return {
        alias: marker
        for (name, id, marker), (alias, since) in list(site().viewing.items())
        if (name, id) == (assignment().name, part.id)
        and marker != who()
        and g.now - since < RESERVED_SECONDS
    }


@pages.get("/")
def questions() -> str:
    """The written parts, and any other on which the grader failed."""
    everyone, rows = class_scores(), []
    for part in assignment().questions.values():
        pile = _pile(part, everyone)
        if (left := _left(pile)) or part.by_hand:
            rows.append((part, len(left), len(pile)))
    return page("staff/questions.html", rows=rows)


@pages.get("/<part_id>/")
def next_answer(part_id: str) -> Response:
    """The next one that is unmarked and that nobody else has open."""
    part, after = _part(part_id), request.args.get("after", "")
    pile, taken = _pile(part, class_scores()), _other_markers(part)
    if left := _left(pile):
        alias = min(left, key=lambda alias: (alias in taken, alias <= after))
    elif pile and not after:
        alias = next(iter(pile))
    else:
        message = f"{part.title}: no answer is left to mark."
        if any(score.status is Status.UNGRADED for score in class_scores().by_student.values()):
            message += " Some work is still being graded, and may bring more."
        return go(".questions", message, changed=request.args.get("changed"))
    return go(".answer", part_id=part_id, alias=alias, changed=request.args.get("changed"))


@pages.get("/of/<id>/answer")
def answer_of(id: str) -> Response:
    alias = next((a for a, student in _aliases(assignment()).items() if student == id), None)
    part = _part(request.args["part"])
    return go(".answer", part_id=part.id, alias=alias or abort(404), back="student")


@pages.route("/<part_id>/<alias>", methods=["GET", "POST"])
def answer(part_id: str, alias: str) -> ResponseReturnValue:
    """A form that comes back is shown again as it was typed, unless the mark was saved."""
    part, student = _part(part_id), _aliases(assignment()).get(alias) or abort(404)
    if request.method != "POST":
        found = _open(part, student)
        return _page(found, alias, MarkingForm.showing(found))
    form = MarkingForm.sent()
    try:
        rubric_entry, mark_entry = form.carry_out(part, student)
    except InputError as error:
        found, conflict = _open(part, student, form.basis.answer), isinstance(error, Conflict)
        text = str(error).removeprefix(f"{student}: ")
        if isinstance(error, WouldReplace):
            text = "This would replace a colleague's mark."
        return _page(found, alias, form, text), 409 if conflict else 400
    if form.action not in ("save", "clear"):
        g.changed, found = rubric_entry, _open(part, student, form.basis.answer)
        return _page(found, alias, form.after(found))
    if request.args.get("back") == "student":
        onward = go("staff.student", id=student, changed=mark_entry or rubric_entry)
    elif form.action == "clear":
        onward = go(
            ".answer", "Removed the mark.", part_id=part_id, alias=alias, changed=mark_entry
        )
    else:
        onward = go(".next_answer", part_id=part_id, after=alias, changed=rubric_entry)
    if request.headers.get("X-Requested-With"):
        onward.status_code = 200  # The page's script goes there itself, once it drops its draft.
    return onward


def _open(part: QuestionInfo, student: str, seen: str | None = None) -> AnswerToMark:
    try:
        return AnswerToMark.of(Scores(assignment(), student), student, part.id, seen or "")
    except InputError:
        abort(404, "This student has no graded work.")


def _page(answer: AnswerToMark, alias: str, form: MarkingForm, error: str = "") -> str:
    current, part, scores, score = assignment(), answer.question, answer.scores, answer.score
    pile = _pile(part, class_scores())
    site().viewing[current.name, part.id, who()] = alias, g.now
    problems = current.problem_set(scores.variant_of(answer.student, score.attempt)).problems
    problem = next(each for each in problems if each.name == part.problem)
    # A written part is mostly about the parts just before it, so those come first.
    place = [each.info.id for each in problem.questions].index(part.id)
    nearest = (*problem.questions[place::-1], *problem.questions[place + 1 :])
    holders: dict[int, list[str]] = defaultdict(list)
    for other, scored in pile.items():
        for item in scored.rubric:
            holders[item.id].append(other)
    back = request.args.get("back")
    changes = answer.changes_since(form.basis)
    return page(
        "staff/marking.html",
        part=part,
        alias=alias,
        address=url_for(".answer", part_id=part.id, alias=alias, back=back),
        back=back,
        marking=answer,
        earlier=answer.marked_earlier(),
        form=form,
        unsaved_work=form.differs_from(answer),
        rescaled=form.basis.change_of_points(part),
        rows=form.rows_beside(answer),
        seen=packed(form.basis, answer.basis),
        present=packed(answer.basis),
        changes=changes,
        error=error,
        holders=holders,
        left=len(_left(pile)),
        total=len(pile),
        before=max((a for a in pile if a < alias), default=None),
        after=min((a for a in pile if a > alias), default=None),
        other_marker=_other_markers(part).get(alias),
        prompt=problem.questions[place].prompt(),
        data=problem.data_tables(),
        keys=[(each.info, key) for each in nearest if (key := each.solution()) and key.answer],
    )
