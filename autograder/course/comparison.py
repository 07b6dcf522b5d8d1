"""Each student's score after a run of grading, against the one from their stored marks."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from biograde.autograder.course.grading import Finished
from biograde.autograder.course.pending import Pending
from biograde.autograder.course.scores import Scores
from biograde.autograder.gradebook import marks
from biograde.autograder.marking.marks import MarkedWork
from biograde.autograder.marking.question import ProblemSet, QuestionInfo
from biograde.autograder.reports.differences import differences
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.final import final_score
from biograde.autograder.scoring.scores import Score


class Compared(NamedTuple):
    score: Score
    problem_set: ProblemSet
    change: str
    """It is empty unless marks that were stored have changed the student's points."""


class Comparison:
    def __init__(self, scores: Scores, todo: Sequence[Pending]) -> None:
        self._scores = scores
        self.overturned: set[int] = set()
        """The attempts whose marks were for the present settings, and now come out otherwise."""
        self._left = Counter(each.attempt.student for each in todo)
        self._new: dict[str, dict[int, MarkedWork]] = defaultdict(dict)
        self._old: dict[str, dict[int, MarkedWork]] = defaultdict(dict)
        self._old_points: dict[str, dict[str, float]] = {}

    def completed_by(self, batch: Sequence[Finished]) -> list[Compared]:
        """The students whose last pending attempt is in this batch. Ask before storing it."""
        done = []
        for finished in batch:
            attempt, saved = finished.pending.attempt, finished.pending.saved
            student = attempt.student or ""
            self._new[student][attempt.id] = finished.work
            if saved and (old := marks.work_of(self._scores.assignment.book, saved)):
                self._old[student][attempt.id] = old
                self._old_points[student] = saved.scheme.points
                stood = self._scores.current(attempt) and not saved.faulty
                if stood and _outcome(old) != _outcome(finished.work):
                    self.overturned.add(attempt.id)
            self._left[student] -= 1
            if not self._left[student]:
                done.append(self._compared(student, finished.problem_set))
        return done

    def _compared(self, student: str, problem_set: ProblemSet) -> Compared:
        scores, new, old = self._scores, self._new.pop(student), self._old.pop(student, {})
        now, points = scores.of(student, new), self._old_points.pop(student, None)
        if points is None or (old == new and points == scores.assignment.scheme.points):
            return Compared(now, problem_set, "")

        def work_before(attempt: Attempt) -> MarkedWork | None:
            work = old.get(attempt.id) or new.get(attempt.id) or scores.current_work(attempt)
            return work if work and points.keys() <= work.marks.keys() else None

        present = scores.assignment.questions
        questions = {
            id: replace(present[id], points=worth) if id in present else QuestionInfo(id, id, worth)
            for id, worth in points.items()
        }
        rules = dataclasses.replace(scores.rules, questions=questions)
        before = final_score(rules, now.student, scores.history.of(student), work_before)
        return Compared(now, problem_set, differences(before, now))


def _outcome(work: MarkedWork) -> dict[str, object]:
    return {id: (mark.verdict, mark.credit, mark.digest) for id, mark in work.marks.items()}
