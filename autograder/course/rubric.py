"""Change a question's rubric. Marks hold items by number, so an edit reaches all who have one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from biograde.autograder.course.answer_to_mark import Basis
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import Conflict, record
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.rendering import points as shown
from biograde.autograder.scoring.facts import RubricItemRemoved, RubricItemSet
from biograde.autograder.scoring.history import History, RubricItem

MAX_TEXT = 500


class Edit(NamedTuple):
    item: int | None
    """None for a new one."""
    text: str | None
    """None takes the item away."""
    points: float | None = None


def starting_items(questions: Iterable[QuestionInfo], known: History) -> Iterator[RubricItemSet]:
    """The authors' rubrics, for the questions that have never had one."""
    begun, number = {item.question for item in known.rubric_items_ever()}, _next_number(known)
    for question in questions:
        for text, share in question.rubric.items() if question.id not in begun else ():
            yield RubricItemSet(number, question.id, text, share)
            number += 1


def change(
    assignment: Assignment,
    who: str,
    question: QuestionInfo,
    edits: Sequence[Edit],
    seen: Basis,
) -> int | None:
    """Make all the edits as one entry of the log, or none.

    Return None if the rubric was so already, as when a form is sent twice.
    """
    with assignment.book.transaction():
        known = history.about_the_class(assignment.book, assignment.name)
        items = {item.id: item for item in known.rubric_of(question.id)}
        texts = {id: item.text for id, item in items.items()}
        number, words = _next_number(known), []
        facts: list[RubricItemSet | RubricItemRemoved] = []
        for id, text, points in edits:
            old = items.get(id or 0)
            if text is not None and (rescaled := seen.change_of_points(question)):
                raise Conflict(rescaled)
            share = 0 if text is None else _share(question, text, points)
            if old and points == round(old.share * question.points, 4):
                share = old.share  # Three items of a third each must still add up to the whole.
            alike = [old] if old else list(items.values())
            if (text is None and not old) or any((i.text, i.share) == (text, share) for i in alike):
                continue
            if id is not None and seen.rubric.get(id) != (old and old.version):
                raise Conflict("Someone has changed this rubric item meanwhile.")
            if old is None:
                id, number = number, number + 1
            assert id is not None
            if text is None:
                del texts[id]
                facts.append(RubricItemRemoved(id))
            else:
                texts[id] = text
                facts.append(RubricItemSet(id, question.id, text, share))
            words.append(_described(question, old, text, share))
        if not facts:
            return None
        if any([*texts.values()].count(edit.text) > 1 for edit in edits if edit.text):
            raise InputError("The rubric has this item already.")
        return record(assignment, who, "", f"{question.id}: {'; '.join(words)}", *facts)


def _described(
    question: QuestionInfo, old: RubricItem | None, text: str | None, share: float
) -> str:
    was = old and _named(question, old.text, old.share)
    if text is None:
        return f"removed the rubric item {was}"
    now = _named(question, text, share)
    return f"rubric item {was} is now {now}" if old else f"new rubric item {now}"


def _next_number(known: History) -> int:
    return 1 + max((item.item for item in known.rubric_items_ever()), default=0)


def _share(question: QuestionInfo, text: str, points: float | None) -> float:
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"A rubric item needs a text, of at most {MAX_TEXT} characters.")
    if points is None or not abs(points) <= question.points:
        most = shown(question.points)
        raise InputError(f"A rubric item needs its points, from -{most} to {most}.")
    return points / question.points if question.points else 0


def _named(question: QuestionInfo, text: str, share: float) -> str:
    return f"{text!r} ({shown(share * question.points)})"
