"""A staff mark as lines that add up to its points."""

from typing import NamedTuple

from biograde.autograder.rendering import points
from biograde.autograder.scoring.scores import QuestionScore


class MarkLine(NamedTuple):
    text: str
    points: float

    @property
    def signed(self) -> str:
        return f"{'-' if self.points < 0 else '+'}{points(abs(self.points))}"


def mark_lines(scored: QuestionScore) -> list[MarkLine]:
    """There are none for a mark without rubric items, which is no sum."""
    if not scored.rubric or scored.points is None:
        return []
    worth = scored.question.points
    lines = [MarkLine(item.text, item.share * worth) for item in scored.rubric]
    if scored.other_points:
        lines.append(MarkLine("Other points", scored.other_points))
    if scored.capped:
        limit = f"at most {points(worth)}" if scored.capped < 0 else "no less than 0"
        lines.append(MarkLine(f"A part earns {limit}", scored.capped))
    lines = [line._replace(points=round(line.points, 2)) for line in lines]
    # Three thirds are each shown as 0.33.
    if rounding := round(round(scored.points, 2) - sum(line.points for line in lines), 2):
        lines.append(MarkLine("Rounding", rounding))
    return lines
