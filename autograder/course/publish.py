"""Put the worked solutions into the feedback, or take them out."""

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.course.scores import Scores
from biograde.autograder.gradebook import history
from biograde.autograder.scoring.facts import Published


def publish(assignment: Assignment, who: str, solutions: bool = True) -> int:
    what = "published the solutions" if solutions else "withdrew the solutions"
    return record(assignment, who, "", what, Published(solutions))


def is_published(assignment: Assignment) -> bool:
    return history.about_the_class(assignment.book, assignment.name).published


def waiting_for_solutions(assignment: Assignment, now: float) -> list[str]:
    scores = Scores(assignment)
    return [id for id in scores.students if not scores.access(id, now).solutions]
