"""Put the worked solutions into the feedback, or take them out."""

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.gradebook import history
from biograde.autograder.scoring.facts import Published


def publish(assignment: Assignment, who: str, solutions: bool = True) -> None:
    what = "published the solutions" if solutions else "withdrew the solutions"
    record(assignment, who, "", what, Published(solutions))


def is_published(assignment: Assignment) -> bool:
    return history.about_the_class(assignment.book, assignment.name).published
