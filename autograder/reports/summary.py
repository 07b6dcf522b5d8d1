"""The class at a glance: what to teach next, and what needs a person."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from biograde.autograder import figures
from biograde.autograder.figures.figure import Figure
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.marking.question import AssignmentInfo, QuestionInfo
from biograde.autograder.rendering import render
from biograde.autograder.reports.flags import Flag, Flagger
from biograde.autograder.scoring.scores import Hold, Score, Status


@dataclass
class QuestionSummary:
    question: QuestionInfo
    points: list[float] = field(default_factory=list)
    rest: list[float] = field(default_factory=list)
    """The same students' points on all other parts."""
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    unexplained: Counter[str] = field(default_factory=Counter)

    @property
    def mean_share(self) -> float | None:
        return (
            statistics.fmean(self.points) / self.question.points
            if self.points and self.question.points
            else None
        )

    @property
    def discrimination(self) -> float | None:
        """The correlation of this part's points with the rest; None where either is constant."""
        if len(set(self.points)) < 2 or len(set(self.rest)) < 2:
            return None
        return statistics.correlation(self.points, self.rest)

    @property
    def frequent_wrong(self) -> list[tuple[str, int]]:
        return [(answer, count) for answer, count in self.unexplained.most_common(3) if count > 1]


@dataclass
class Mistake:
    problem: str
    name: str
    hint: str
    parts: dict[str, None] = field(default_factory=dict)
    students: dict[str, None] = field(default_factory=dict)


class Summary:
    """Add each score in turn; it keeps none of them."""

    def __init__(self, assignment: AssignmentInfo, flagger: Flagger) -> None:
        self.assignment = assignment
        self._flagger = flagger
        self.flags: list[Flag] = self._flagger.files()
        self.statuses: dict[Status, list[str]] = defaultdict(list)
        self.holds: dict[Hold, list[str]] = defaultdict(list)
        self.names: dict[str, str] = {}
        self.totals: list[float] = []
        self.parts = {id: QuestionSummary(part) for id, part in assignment.questions.items()}
        self._mistakes: dict[tuple[str, str], Mistake] = {}

    def add(self, score: Score) -> None:
        student = score.student
        self.names[student.id] = student.name
        self.statuses[score.status].append(student.id)
        self.flags += self._flagger.of(score)
        if (total := score.total) is not None:
            self.totals.append(total)
        if score.hold:
            self.holds[score.hold].append(student.id)
        if score.status is Status.UNREADABLE:
            return
        earned = score.earned
        for id, scored in score.questions.items():
            part = self.parts[id]
            part.verdicts[scored.verdict] += 1
            if scored.points is not None:
                part.points.append(scored.points)
                part.rest.append(round(earned - scored.points, 4))
            if scored.mark.misconceptions:
                for name, hint in scored.hints.items():
                    which = scored.question.problem_title, name
                    mistake = self._mistakes.setdefault(which, Mistake(*which, hint))
                    mistake.parts[scored.question.title] = mistake.students[student.id] = None
            elif scored.verdict in (Verdict.WRONG, Verdict.PARTLY) and scored.mark.rounded:
                part.unexplained[scored.mark.rounded] += 1

    @property
    def mistakes(self) -> list[Mistake]:
        return sorted(self._mistakes.values(), key=lambda m: (-len(m.students), m.name))

    @property
    def awaiting(self) -> int:
        return sum(part.verdicts[Verdict.AWAITING] for part in self.parts.values())

    @property
    def median(self) -> float:
        return statistics.median(self.totals)

    @property
    def histogram(self) -> list[int]:
        """Students in each tenth of the points."""
        tenths = Counter(min(9, int(10 * t / (self.assignment.maximum or 1))) for t in self.totals)
        return [tenths[tenth] for tenth in range(10)]

    @property
    def chart(self) -> Figure:
        return figures.histogram(self.histogram, "Students by their share of the points, so far.")

    @property
    def flags_by_kind(self) -> dict[str, list[Flag]]:
        kinds = defaultdict(list)
        for flag in self.flags:
            kinds[flag.kind].append(flag)
        return dict(kinds)


def report_page(summary: Summary) -> str:
    return render("report.html", title=f"{summary.assignment.title}: class report", summary=summary)
