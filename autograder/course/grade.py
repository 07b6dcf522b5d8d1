"""Bring a whole class up to date: run, mark, and write the results as they come."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from biograde.autograder.course import grading, locks
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.course.comparison import Comparison
from biograde.autograder.course.grading import Finished
from biograde.autograder.course.machine import runner_for
from biograde.autograder.course.pending import Pending, pending
from biograde.autograder.course.results import ResultFiles
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.reports.summary import Summary
from biograde.autograder.sandbox.protocol import Runner
from biograde.autograder.scoring.facts import Regraded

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
    """By student, for those who had marks before."""
    entry: int = 0
    """That of the log, if marks were replaced that an undo can bring back."""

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
        comparison = Comparison(scores, todo)
        for batch in _batches(assignment, todo, sandbox, progress):
            done = comparison.completed_by(batch)
            with assignment.book.transaction():
                if comparison.overturned and not report.entry:
                    report.entry = record(assignment, who, "", "regraded the class", Regraded())
                grading.store(assignment, batch, dict.fromkeys(comparison.overturned, report.entry))
                for score, _, change in done:
                    if change:
                        report.changes[score.student.id] = change
                        record(assignment, who, score.student.id, f"regraded: {change}")
            for score, problem_set, _ in done:
                files.write_student(scores, score, problem_set)
        return report, files.finish()


def preview_regrade(
    assignment: Assignment, sandbox: Sandbox, *, rerun: bool = False, progress: Progress = _unseen
) -> GradingReport:
    """What `grade_class` would do on a regrade. Nothing is stored or written."""
    scores = Scores(assignment)
    todo = pending(scores, remark=True, rerun=rerun)
    report = GradingReport.on(todo)
    comparison = Comparison(scores, todo)
    for batch in _batches(assignment, todo, sandbox, progress):
        done = comparison.completed_by(batch)
        report.changes |= {score.student.id: change for score, _, change in done if change}
    return report


def catch_up(assignment: Assignment, who: str) -> tuple[GradingReport, Summary] | None:
    """Mark stored answers again if an edit has outdated their marks. No code is run."""
    scores = Scores(assignment)
    if not scores.are_outdated():
        return None
    if any(each.needs_run and each.saved for each in pending(scores)):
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
