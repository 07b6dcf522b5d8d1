"""Change a question's rubric. Marks hold items by number, so an edit reaches all who have one."""

from collections.abc import Iterable, Iterator

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import Conflict, record
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.rendering import points as shown
from biograde.autograder.scoring.facts import RubricItemRemoved, RubricItemSet
from biograde.autograder.scoring.history import History, RubricItem

MAX_TEXT = 500


def edition(items: Iterable[RubricItem]) -> str:
    """What a marker's form remembers of the rubric that they saw."""
    return " ".join(f"{item.id}.{item.version}" for item in items)


def starting_items(questions: Iterable[QuestionInfo], known: History) -> Iterator[RubricItemSet]:
    """The authors' rubrics, for the questions that have never had one."""
    begun, number = {item.question for item in known.rubric_items_ever()}, _next_number(known)
    for question in questions:
        for text, share in question.rubric.items() if question.id not in begun else ():
            yield RubricItemSet(number, question.id, text, share)
            number += 1


def add(
    assignment: Assignment, who: str, question: QuestionInfo, text: str, points: float | None
) -> int:
    share = _share(question, text, points)
    with assignment.book.transaction():
        known = history.about_the_class(assignment.book, assignment.name)
        if any(item.text == text for item in known.rubric_of(question.id)):
            raise InputError("The rubric has this item already.")
        what = f"{question.id}: new rubric item {_named(question, text, share)}"
        item = RubricItemSet(_next_number(known), question.id, text, share)
        return record(assignment, who, "", what, item)


def edit(
    assignment: Assignment,
    who: str,
    question: QuestionInfo,
    id: int,
    seen: str,
    text: str,
    points: float | None,
) -> int:
    share = _share(question, text, points)
    with assignment.book.transaction():
        old = _unchanged(assignment, question, id, seen)
        was, now = _named(question, old.text, old.share), _named(question, text, share)
        what = f"{question.id}: rubric item {was} is now {now}"
        return record(assignment, who, "", what, RubricItemSet(id, question.id, text, share))


def remove(assignment: Assignment, who: str, question: QuestionInfo, id: int, seen: str) -> int:
    with assignment.book.transaction():
        old = _unchanged(assignment, question, id, seen)
        what = f"{question.id}: removed the rubric item {_named(question, old.text, old.share)}"
        return record(assignment, who, "", what, RubricItemRemoved(id))


def _next_number(known: History) -> int:
    return 1 + max((item.item for item in known.rubric_items_ever()), default=0)


def _unchanged(assignment: Assignment, question: QuestionInfo, id: int, seen: str) -> RubricItem:
    for item in history.about_the_class(assignment.book, assignment.name).rubric_of(question.id):
        if item.id == id and edition([item]) in seen.split():
            return item
    raise Conflict("Someone has changed this rubric item meanwhile.")


def _share(question: QuestionInfo, text: str, points: float | None) -> float:
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"A rubric item needs a text, of at most {MAX_TEXT} characters.")
    if points is None or not abs(points) <= question.points:
        most = shown(question.points)
        raise InputError(f"A rubric item needs its points, from -{most} to {most}.")
    return points / question.points if question.points else 0


def _named(question: QuestionInfo, text: str, share: float) -> str:
    return f"{text!r} ({shown(share * question.points)})"
