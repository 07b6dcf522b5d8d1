"""The report's figures. All rest on the same students, and on parts that are fully marked.

While a part is being marked, its blanks have their zeros and the other answers have nothing yet.
Any mean or total that took it in would tell how far staff have got, and not how the class did.
"""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from biograde.autograder import figures
from biograde.autograder.figures.figure import Figure
from biograde.autograder.marking.question import AssignmentInfo, QuestionInfo
from biograde.autograder.scoring.scores import Score


class Row(NamedTuple):
    """What is kept of one student's score."""

    points: dict[str, float | None]
    total: float
    share_lost: float
    overridden: bool

    @classmethod
    def of(cls, score: Score) -> "Row | None":
        """None for work that says nothing about the parts, or may not be what counts."""
        if (
            score.total is None
            or not score.questions
            or (score.attempt and score.attempt.unreadable)
        ):
            return None
        points = {id: scored.points for id, scored in score.questions.items()}
        return cls(points, score.total, score.share_lost, score.override is not None)


@dataclass(frozen=True)
class PartStatistics:
    question: QuestionInfo
    answers: int
    """Those that have their points, blanks included."""
    unmarked: int
    mean_share: float | None
    discrimination: float | None
    """The correlation of this part's points with the rest; None where either is constant."""


class ClassStatistics:
    def __init__(self, assignment: AssignmentInfo, rows: Sequence[Row]) -> None:
        self._assignment, self._rows = assignment, rows
        # Nobody need mark the answers of a student whose total is set.
        self._unmarked = Counter(
            id for row in rows if not row.overridden for id, p in row.points.items() if p is None
        )
        self.unfinished = [q for id, q in assignment.questions.items() if id in self._unmarked]
        finished = [id for id in assignment.questions if id not in self._unmarked]
        self.out_of = sum(assignment.questions[id].points for id in finished)
        self._earned = [sum(row.points[id] or 0 for id in finished) for row in rows]
        self.totals = [
            round(earned * (1 - row.share_lost), 4) if self.unfinished else row.total
            for row, earned in zip(rows, self._earned, strict=True)
        ]

    @property
    def students(self) -> int:
        return len(self._rows)

    @property
    def median(self) -> float | None:
        return statistics.median(self.totals) if self.totals and self.out_of else None

    @property
    def chart(self) -> Figure:
        tenths = Counter(min(9, int(10 * total / (self.out_of or 1))) for total in self.totals)
        caption = "Students by their share of those points."
        return figures.histogram([tenths[tenth] for tenth in range(10)], caption)

    @property
    def parts(self) -> list[PartStatistics]:
        return list(map(self._part, self._assignment.questions.values()))

    def _part(self, question: QuestionInfo) -> PartStatistics:
        points, rest = [], []
        for row, earned in zip(self._rows, self._earned, strict=True):
            if (given := row.points[question.id]) is not None:
                points.append(given)
                rest.append(round(earned - given, 4))
        if (unmarked := self._unmarked[question.id]) or not points or not question.points:
            return PartStatistics(question, len(points), unmarked, None, None)
        varies = len(set(points)) > 1 and len(set(rest)) > 1
        discrimination = statistics.correlation(points, rest) if varies else None
        mean = statistics.fmean(points) / question.points
        return PartStatistics(question, len(points), 0, mean, discrimination)
