"""The pictures that an attempt's answers show."""

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.student_text import Pictures, no_pictures


def pictures_in(assignment: Assignment, attempt: Attempt | None, variant: str) -> Pictures:
    return no_pictures
