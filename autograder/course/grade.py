"""Bring a whole class up to date: run, mark, and write the results as they come."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from msgspec.structs import replace

from biograde.autograder.course import grading, locks
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.course.grading import Finished
from biograde.autograder.course.machine import runner_for
from biograde.autograder.course.pending import Pending, pending
from biograde.autograder.course.results import ResultFiles
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import marks
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.reports.differences import differences
from biograde.autograder.reports.summary import Summary
from biograde.autograder.sandbox.protocol import Runner
from biograde.autograder.scoring.scores import Score, score_attempt

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], object]]]
Sandbox = AbstractContextManager[Runner]
"""It is entered only if there is code to run."""


def _unseen(label: str, total: int) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda _: None)


@dataclass
class GradingReport:
    ran: int
    marked: int
    changes: dict[str, str] = dataclasses.field(default_factory=dict)
    """By student, for attempts that count and had marks before."""

    @classmethod
    def on(cls, todo: Sequence[Pending]) -> "GradingReport":
        return cls(sum(each.needs_run for each in todo), len(todo))


def grade_class(
    assignment: Assignment,
    sandbox: Sandbox,
    who: str,
    *,
    remark: bool = False,
    rerun: bool = False,
    progress: Progress = _unseen,
) -> tuple[GradingReport, Summary]:
    with locks.exclusive(assignment.course.root):
        assignment = assignment.refreshed()
        scores, files = Scores(assignment), ResultFiles(assignment)
        todo = pending(scores, remark=remark, rerun=rerun)
        report = GradingReport.on(todo)
        for batch in _batches(assignment, todo, sandbox, progress):
            counting = list(_counting(scores, batch))
            with assignment.book.transaction():
                grading.store(assignment, batch)
                for _, score, change in counting:
                    if change:
                        report.changes[score.student.id] = change
                        record(assignment, who, score.student.id, f"regraded: {change}")
            for finished, score, _ in counting:
                files.write_student(scores, score, finished.problem_set)
        return report, files.finish()


def preview_regrade(
    assignment: Assignment, sandbox: Sandbox, *, rerun: bool = False, progress: Progress = _unseen
) -> GradingReport:
    """What `grade_class` would do on a regrade. Nothing is stored or written."""
    scores = Scores(assignment)
    todo = pending(scores, remark=True, rerun=rerun)
    report = GradingReport.on(todo)
    for batch in _batches(assignment, todo, sandbox, progress):
        for finished, score, change in _counting(scores, batch):
            if not finished.pending.saved:
                change = f"first graded; total {score.total:g}" if score.total is not None else ""
            if change:
                report.changes[score.student.id] = change
    return report


def catch_up(assignment: Assignment, who: str) -> tuple[GradingReport, Summary] | None:
    """Mark stored answers again if an edit has outdated their marks. No code is run."""
    scores = Scores(assignment)
    if not scores.are_outdated():
        return None
    if any(each.needs_run for each in pending(scores)):
        name = assignment.name
        raise InputError(f"{name} has changed. First run: biograde regrade {name}")
    return grade_class(assignment, runner_for(assignment.course), who)


def _batches(
    assignment: Assignment, todo: Sequence[Pending], sandbox: Sandbox, progress: Progress
) -> Iterator[list[Finished]]:
    needed = sandbox if any(each.needs_run for each in todo) else nullcontext()
    with needed as runner, progress("Grading", len(todo)) as tick:
        for batch in grading.mark_in_batches(assignment, todo, runner):
            yield batch
            tick(len(batch))


def _counting(scores: Scores, batch: Sequence[Finished]) -> Iterator[tuple[Finished, Score, str]]:
    """The new score of each attempt that counts, and how it differs from the stored one."""
    for finished in batch:
        attempt, saved = finished.pending.attempt, finished.pending.saved
        student = scores.assignment.students[attempt.student or ""]
        own = scores.history.of(student.id)
        if attempt != own.counting:
            continue
        now, change = score_attempt(scores.rules, student, own, attempt, finished.work), ""
        if saved and (work := marks.work_of(scores.assignment.book, attempt.id)):
            worth = saved.scheme.points
            if work != finished.work or worth != scores.assignment.scheme.points:
                rules = dataclasses.replace(scores.rules, questions=_as_they_were(scores, worth))
                change = differences(score_attempt(rules, student, own, attempt, work), now)
        yield finished, now, change


def _as_they_were(scores: Scores, points: dict[str, float]) -> dict[str, QuestionInfo]:
    present = scores.assignment.questions
    return {
        id: replace(present[id], points=worth) if id in present else QuestionInfo(id, id, worth)
        for id, worth in points.items()
    }
