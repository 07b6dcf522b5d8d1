"""The pictures that an attempt's answers show. Marks hold only their addresses."""

from functools import cache

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.submitted import work_in
from biograde.autograder.gradebook import marks
from biograde.autograder.markup.pictures import Pictures, address_of
from biograde.autograder.notebook.whole import whole_notebook
from biograde.autograder.scoring.attempts import Attempt


def pictures_in(assignment: Assignment, attempt: Attempt | None, variant: str) -> Pictures:
    """Nothing is read until a picture is asked for."""

    @cache
    def by_address() -> dict[str, bytes]:
        if attempt is None:
            return {}
        answers = marks.answers_of(assignment.book, attempt.id, variant)
        drawn = (
            (f for figures in answers.outcome.figures.values() for f in figures) if answers else ()
        )
        handed_in = whole_notebook(work_in(assignment, attempt)).pictures
        return handed_in | {address_of(figure): figure for figure in drawn}

    return lambda address: by_address().get(address)
