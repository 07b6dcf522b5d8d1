"""How a student's score has changed, in words."""

from typing import NamedTuple

from biograde.autograder.rendering import points
from biograde.autograder.scoring.scores import Score
from biograde.autograder.student import Student


class TotalChange(NamedTuple):
    student: Student
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.student.id}: {self.before} to {self.after}"


def total_change(before: Score, after: Score) -> TotalChange | None:
    was, now = _total(before), _total(after)
    return None if was == now else TotalChange(after.student, was, now)


def _total(score: Score) -> str:
    return score.status if score.total is None else points(score.total)


def differences(before: Score, after: Score) -> str:
    """It is empty if no points differ."""
    found = [f"{id} is no longer asked" for id in before.questions if id not in after.questions]
    for id, scored in after.questions.items():
        was = before.questions[id].points if id in before.questions else None
        if was != scored.points:
            found.append(f"{id} {_shown(was)} to {_shown(scored.points)}")
    if not found and _total(before) == _total(after):
        return ""
    return f"{', '.join(found)}; total {_total(before)} to {_total(after)}".removeprefix("; ")


def _shown(value: float | None) -> str:
    return "no mark" if value is None else points(value)
