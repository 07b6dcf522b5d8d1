"""Marking one question across the class, with the names hidden."""

from collections.abc import Mapping
from functools import lru_cache

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from biograde.autograder.course import rubric
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import Conflict
from biograde.autograder.course.mark import mark_question
from biograde.autograder.course.score_cache import ClassScores
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import digest
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.scoring.scores import QuestionScore
from biograde.autograder.web.site import assignment, class_scores, go, page, site, typed_number, who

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
        return go(".questions", f"{part.title}: no answer is left to mark.")
    return go(".answer", part_id=part_id, alias=alias)


@pages.get("/of/<id>/answer")
def answer_of(id: str) -> Response:
    alias = next((a for a, student in _aliases(assignment()).items() if student == id), None)
    return go(".answer", part_id=_part(request.args["part"]).id, alias=alias or abort(404))


@pages.route("/<part_id>/<alias>", methods=["GET", "POST"])
def answer(part_id: str, alias: str) -> ResponseReturnValue:
    """A form that comes back is shown again as it was typed, unless the mark was saved."""
    part, student = _part(part_id), _aliases(assignment()).get(alias) or abort(404)
    if request.method != "POST":
        return _form(part, alias, student)
    action, _, item = request.form.get("action", "save").partition("-")
    try:
        if action in ("save", "clear"):
            _save(part, student, clear=action == "clear")
            if action == "clear":
                return go(".answer", "Removed the mark.", part_id=part_id, alias=alias)
            return go(".next_answer", part_id=part_id, after=alias)
        g.changed = _change_rubric(part, action, item)
    except InputError as error:
        conflict = isinstance(error, Conflict)
        text = str(error).removeprefix(f"{student}: ")
        form = _form(part, alias, student, error=text, conflict=conflict, editing=item)
        return form, 409 if conflict else 400
    return _form(part, alias, student)


def _save(part: QuestionInfo, student: str, *, clear: bool) -> None:
    form, points = request.form, typed_number("points")
    ticked = form.getlist("item", int)
    if points is None and not ticked and not clear:
        raise InputError("Tick an item or type the points. For no points, type 0.")
    mark_question(
        assignment(),
        who(),
        student,
        part.id,
        None if clear else points or 0,
        form.get("comment", "").replace("\r\n", "\n").strip(),
        items=ticked,
        version=form.get("version", -1, type=int),
        answer=form["answer"],
        rubric=form["rubric"],
    )


def _change_rubric(part: QuestionInfo, action: str, item: str) -> int:
    text, seen = request.form.get(f"text-{item}", "").strip(), request.form["rubric"]
    if action == "add":
        return rubric.add(assignment(), who(), part, text, typed_number(f"worth-{item}"))
    if not item.isdecimal() or len(item) > 18:
        abort(400)
    if action == "edit":
        return rubric.edit(
            assignment(), who(), part, int(item), seen, text, typed_number(f"worth-{item}")
        )
    return rubric.remove(assignment(), who(), part, int(item), seen)


def _form(
    part: QuestionInfo,
    alias: str,
    student: str,
    error: str = "",
    conflict: bool = False,
    editing: str = "",
) -> str:
    current, pile = assignment(), _pile(part, class_scores())
    scores = Scores(current, student)
    score, own, items = (
        scores.of(student),
        scores.history.of(student),
        scores.history.rubric_of(part.id),
    )
    scored = score.questions.get(part.id) or abort(404, "This student has no graded work.")
    seen = {"version": str(own.mark_versions.get(part.id, 0)), "answer": scored.mark.digest}
    if request.method == "POST" and not (conflict and not editing):
        # Only a marker who has been shown the conflict may go on to overwrite.
        seen = {name: request.form[name] for name in seen}
    site().viewing[current.name, part.id, who()] = alias, g.now
    problems = current.problem_set(scores.variant_of(student, score.attempt)).problems
    problem = next(each for each in problems if each.name == part.problem)
    # A written part is mostly about the parts just before it, so those come first.
    place = [each.info.id for each in problem.questions].index(part.id)
    nearest = (*problem.questions[place::-1], *problem.questions[place + 1 :])
    return page(
        "staff/marking.html",
        part=part,
        alias=alias,
        scored=scored,
        score=score,
        pictures=scores.pictures(score),
        saved=own.mark_for(part.id, scored.mark.digest),
        seen=seen | {"rubric": rubric.edition(items)},
        typed=request.form,
        items=items,
        error=error,
        conflict=conflict,
        editing=editing,
        left=len(_left(pile)),
        total=len(pile),
        before=max((a for a in pile if a < alias), default=None),
        after=min((a for a in pile if a > alias), default=None),
        other_marker=_other_markers(part).get(alias),
        prompt=problem.questions[place].prompt(),
        data=problem.data_source(),
        keys=[(each.info, key) for each in nearest if (key := each.solution()) and key.answer],
    )
