"""One student's answer to one question, with its staff mark, as a marker needs to know them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import marks
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.rendering import points as shown
from biograde.autograder.scoring.facts import StaffMark
from biograde.autograder.scoring.history import RubricItem, StudentHistory
from biograde.autograder.scoring.scores import QuestionScore, Score, score_attempt, score_question


class Basis(Struct, frozen=True, array_like=True):
    """What a marker had before them. Whatever is None is not checked."""

    version: int | None = None
    """Of the mark."""
    answer: str | None = None
    out_of: float | None = None
    rubric: dict[int, int] = {}
    """Each item's version."""

    def change_of_points(self, question: QuestionInfo) -> str:
        """A sentence for the marker, if what they typed was meant as a share of other points."""
        if self.out_of is None or abs(self.out_of - question.points) <= 0.005:
            return ""
        return f"The part is now out of {shown(question.points)}, and not {shown(self.out_of)}."


@dataclass(frozen=True)
class AnswerToMark:
    scores: Scores
    score: Score
    question: QuestionInfo
    superseded: bool = False
    """Newer work is being graded. A mark on this answer counts if that gives the same answer."""

    @classmethod
    def of(cls, scores: Scores, student: str, id: str, seen: str | None = None) -> "AnswerToMark":
        """While the student's work is being graded, the answer with the digest `seen` stands in,
        or else their latest. Without `seen`, the marker has not read any, so none does."""
        question = scores.assignment.question(id)
        score = scores.of(scores.assignment.student(student).id)
        if score.questions:
            return cls(scores, score, question)
        if seen is not None and (graded := list(_graded(scores, student))):
            same = (each for each in graded if each.questions[id].mark.digest == seen)
            return cls(scores, next(same, graded[0]), question, superseded=True)
        raise InputError(f"{student}: there is nothing to mark, as their work is {score.status}.")

    @property
    def student(self) -> str:
        return self.score.student.id

    @property
    def scored(self) -> QuestionScore:
        return self.score.questions[self.question.id]

    @cached_property
    def _history(self) -> StudentHistory:
        return self.scores.history.of(self.student)

    @cached_property
    def items(self) -> list[RubricItem]:
        return self.scores.history.rubric_of(self.question.id)

    @property
    def saved(self) -> StaffMark | None:
        """The mark for this answer or else the latest for another."""
        return self._history.mark_for(self.question.id, self.scored.mark.digest)

    @property
    def given(self) -> StaffMark | None:
        """The mark that counts."""
        return None if self.scored.outdated else self.saved

    @cached_property
    def basis(self) -> Basis:
        version = self._history.mark_versions.get(self.question.id, 0)
        rubric = {item.id: item.version for item in self.items}
        return Basis(version, self.scored.mark.digest, self.question.points, rubric)

    def changes_since(self, seen: Basis) -> list[str]:
        """Each is a sentence for the marker."""
        now, changes = self.basis, []
        if seen.answer not in (None, now.answer):
            changes.append("The student has handed in another answer meanwhile.")
        if seen.version not in (None, now.version):
            who = self.given.marker if self.given else "Someone"
            changes.append(f"{who} has changed this mark meanwhile.")
        if rescaled := seen.change_of_points(self.question):
            changes.append(rescaled)
        if not seen.rubric.items() <= now.rubric.items():
            changes.append("Someone has changed the rubric meanwhile.")
        return changes

    def scored_with(self, mark: StaffMark) -> QuestionScore:
        return score_question(self.question, self.scored.mark, mark, self.scores.history.rubric)

    def described(self) -> str:
        """The staff mark in a sentence, or nothing if there is none."""
        if not (mark := self.saved):
            return ""
        if not self.given:
            return f"{mark.marker} marked an earlier answer. That mark no longer counts."
        points = f"{shown(self.scored.points or 0)} of {shown(self.question.points)}"
        ticked = ", ".join(repr(item.text) for item in self.scored.rubric)
        details = [f"for {ticked}"] * bool(ticked)
        details += [f"with the comment {mark.comment!r}"] * bool(mark.comment)
        return ", ".join([f"{mark.marker} gave {points}", *details]) + "."

    def marked_earlier(self) -> "AnswerToMark | None":
        """The answer that an outdated mark was for, unless a regrade has read it otherwise."""
        if self.saved and not self.given:
            for score in _graded(self.scores, self.student):
                if score.questions[self.question.id].mark.digest == self.saved.answer:
                    return AnswerToMark(self.scores, score, self.question)
        return None


def _graded(scores: Scores, student: str) -> Iterator[Score]:
    """The attempts with answers, latest first, even if an edit has outdated their marks."""
    whose, own = scores.assignment.students[student], scores.history.of(student)
    for attempt in reversed(scores.attempts(student)):
        saved = scores.saved(attempt)
        work = saved and marks.work_of(scores.assignment.book, saved)
        if work and not work.blank and work.marks.keys() >= scores.rules.questions.keys():
            yield score_attempt(scores.rules, whose, own, attempt, work)
