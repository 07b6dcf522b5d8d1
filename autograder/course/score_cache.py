"""Whole classes' scores, held in memory. Only those that changed are worked out again."""

import threading
from functools import cached_property

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.scores import Scores
from biograde.autograder.gradebook import stamps
from biograde.autograder.reports.summary import Summary
from biograde.autograder.scoring.scores import Score


class ClassScores:
    def __init__(self, assignment: Assignment, earlier: "ClassScores | None") -> None:
        # The stamp is read first, so whatever is written meanwhile is noticed next time.
        self.stamp = assignment, stamps.scores(assignment.book, assignment.name)
        self.scores = Scores(assignment)
        if earlier and not _scores_alike(earlier.scores.assignment, assignment):
            earlier = None
        self._inputs = {id: self.scores.inputs_of(id) for id in self.scores.students}
        self.by_student: dict[str, Score] = {
            id: earlier.by_student[id]
            if earlier and earlier._inputs.get(id) == inputs
            else self.scores.of(id)
            for id, inputs in self._inputs.items()
        }

    @cached_property
    def summary(self) -> Summary:
        summary = self.scores.empty_summary()
        for score in self.by_student.values():
            summary.add(score)
        return summary


def _scores_alike(one: Assignment, other: Assignment) -> bool:
    return (one.scheme, one.policy, one.questions) == (other.scheme, other.policy, other.questions)


class ScoreCache:
    def __init__(self) -> None:
        self._classes: dict[str, ClassScores] = {}
        self._lock = threading.Lock()

    def __call__(self, assignment: Assignment) -> ClassScores:
        with self._lock:
            known = self._classes.get(assignment.name)
            stamp = assignment, stamps.scores(assignment.book, assignment.name)
            if known is None or known.stamp != stamp:
                known = self._classes[assignment.name] = ClassScores(assignment, known)
            return known
