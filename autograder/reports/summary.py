"""The class at a glance: what to teach next, and what needs a person."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from biograde.autograder.marking.marks import Verdict
from biograde.autograder.marking.question import AssignmentInfo, QuestionInfo
from biograde.autograder.rendering import render
from biograde.autograder.reports.class_statistics import ClassStatistics, Row
from biograde.autograder.reports.flags import Flag, Flagger
from biograde.autograder.scoring.scores import Hold, QuestionScore, Score, Status


@dataclass
class Mistake:
    problem: str
    name: str
    hint: str
    parts: set[str] = field(default_factory=set)
    students: dict[str, None] = field(default_factory=dict)


class Summary:
    """Add each score in turn, and only then read it. It keeps none of them."""

    def __init__(self, assignment: AssignmentInfo, flagger: Flagger) -> None:
        self.assignment = assignment
        self._flagger = flagger
        self.flags: list[Flag] = self._flagger.files()
        self.statuses: dict[Status, list[str]] = defaultdict(list)
        self.holds: dict[Hold, list[str]] = defaultdict(list)
        self.names: dict[str, str] = {}
        self.awaiting = 0
        self.blanks: Counter[str] = Counter()
        self._rows: list[Row] = []
        self._unexplained: dict[str, Counter[str]] = defaultdict(Counter)
        self._mistakes: dict[tuple[str, str], Mistake] = {}

    def add(self, score: Score) -> None:
        student = score.student
        self.names[student.id] = student.name
        self.statuses[score.status].append(student.id)
        self.flags += self._flagger.of(score)
        self.awaiting += sum(each.verdict is Verdict.AWAITING for each in score.questions.values())
        if score.hold:
            self.holds[score.hold].append(student.id)
        if row := Row.of(score):
            self._rows.append(row)
            for scored in score.questions.values():
                self._add_answer(student.id, scored)

    def _add_answer(self, student: str, scored: QuestionScore) -> None:
        mark, question = scored.mark, scored.question
        if mark.verdict is Verdict.BLANK:
            self.blanks[question.id] += 1
        elif mark.misconceptions:
            for name, hint in scored.hints.items():
                which = question.problem_title, name
                mistake = self._mistakes.setdefault(which, Mistake(*which, hint))
                mistake.parts.add(question.id)
                mistake.students[student] = None
        elif scored.verdict in (Verdict.WRONG, Verdict.PARTLY) and mark.rounded:
            self._unexplained[question.id][mark.rounded] += 1

    @cached_property
    def statistics(self) -> ClassStatistics:
        return ClassStatistics(self.assignment, self._rows)

    @property
    def mistakes(self) -> list[Mistake]:
        return sorted(self._mistakes.values(), key=lambda m: (-len(m.students), m.name))

    def questions(self, ids: Collection[str]) -> list[QuestionInfo]:
        """In the handout's order."""
        return [question for id, question in self.assignment.questions.items() if id in ids]

    def frequent_wrong(self, question: str) -> list[tuple[str, int]]:
        commonest = self._unexplained.get(question, Counter()).most_common(3)
        return [(answer, count) for answer, count in commonest if count > 1]

    @property
    def flags_by_kind(self) -> dict[str, list[Flag]]:
        kinds = defaultdict(list)
        for flag in self.flags:
            kinds[flag.kind].append(flag)
        return dict(kinds)


def report_page(summary: Summary) -> str:
    return render("report.html", title=f"{summary.assignment.title}: class report", summary=summary)
