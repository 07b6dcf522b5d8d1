"""Run and mark pending attempts, and store what comes of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from biograde.autograder.course import freshness
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.pending import Pending, engine
from biograde.autograder.course.submitted import work_in
from biograde.autograder.gradebook import marks
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark, MarkedWork, Verdict
from biograde.autograder.marking.plan import Plan, plan
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.marking.submission import mark_submission, marked_alike
from biograde.autograder.notebook.written import as_before
from biograde.autograder.sandbox.protocol import Outcome, Runner, SandboxFault
from biograde.autograder.sandbox.queue import Queued, run_all

BATCH = 200
"""It bounds the marking that the next command does again after a crash."""
BATCH_WITH_FILES = 5
"""Each holds its student's data, which may then be large."""


@dataclass(frozen=True)
class Finished:
    pending: Pending
    problem_set: ProblemSet
    work: MarkedWork
    answers: Answers | None = None
    """Only if the code was run just now."""


_Planned = tuple[Pending, ProblemSet, Plan]


def mark_in_batches(
    assignment: Assignment, todo: Sequence[Pending], runner: Runner | None
) -> Iterator[list[Finished]]:
    """Nothing is stored here. `runner` may be None if nothing needs a run."""
    stored = [each for each in todo if not each.needs_run]
    size = BATCH_WITH_FILES if assignment.has_files else BATCH
    for start in range(0, len(stored), size):
        yield [_from_stored_answers(assignment, each) for each in stored[start : start + size]]
    if to_run := [each for each in todo if each.needs_run]:
        assert runner is not None
        for bout in run_all(runner, (_planned(assignment, each) for each in to_run)):
            if bout:
                yield [_from_outcome(assignment, *planned, outcome) for planned, outcome in bout]


def store(
    assignment: Assignment, batch: Sequence[Finished], regraded: Mapping[int, int] = {}
) -> None:
    """`regraded` gives the entry of the log for each attempt whose earlier marks are to stay."""
    book, name = assignment.book, assignment.name
    schemes: dict[str, int] = {}
    with book.transaction():
        for finished in batch:
            each = finished.pending
            by = each.saved.scheme.engine if each.saved and each.unchanged else engine()
            if by not in schemes:
                schemes[by] = marks.scheme_number(book, name, replace(assignment.scheme, engine=by))
            if each.needs_run:
                marks.save_answers(book, each.attempt.id, each.variant, finished.answers)
            id = each.attempt.id
            entry = regraded.get(id, each.saved.entry if each.saved else 0)
            marks.save_work(book, name, id, each.variant, entry, schemes[by], finished.work)
        freshness.mark_stale(assignment)


def grade_pending(assignment: Assignment, todo: Sequence[Pending], runner: Runner | None) -> None:
    for batch in mark_in_batches(assignment, todo, runner):
        store(assignment, batch)


def _planned(assignment: Assignment, each: Pending) -> Queued[_Planned]:
    problem_set = assignment.problem_set(each.variant)
    work = work_in(assignment, each.attempt)
    planned = plan(work, problem_set, assignment.settings.limits)
    return Queued((each, problem_set, planned), planned.job, planned.size)


def _from_outcome(
    assignment: Assignment,
    each: Pending,
    problem_set: ProblemSet,
    planned: Plan,
    outcome: Outcome | SandboxFault,
) -> Finished:
    if planned.work.unreadable:
        return _unmarkable(assignment, each, problem_set, Mark(Verdict.UNREADABLE))
    if isinstance(outcome, SandboxFault):
        return _unmarkable(assignment, each, problem_set, Mark(Verdict.FAULT, fault=str(outcome)))
    answers = planned.answers(outcome)
    if each.saved and (before := marks.answers_of(assignment.book, each.attempt.id, each.variant)):
        answers = replace(answers, written=as_before(answers.written, before.written))
    return Finished(each, problem_set, mark_submission(problem_set, answers), answers)


def _from_stored_answers(assignment: Assignment, each: Pending) -> Finished:
    book, problem_set = assignment.book, assignment.problem_set(each.variant)
    if each.attempt.unreadable:
        return _unmarkable(assignment, each, problem_set, Mark(Verdict.UNREADABLE))
    answers = marks.answers_of(book, each.attempt.id, each.variant)
    assert answers is not None
    standing = {}
    if each.saved and each.unchanged and (before := marks.work_of(book, each.saved)):
        questions = assignment.questions.values()
        standing = {q.id: before.marks[q.id] for q in questions if q.problem in each.unchanged}
    return Finished(each, problem_set, mark_submission(problem_set, answers, standing))


def _unmarkable(
    assignment: Assignment, each: Pending, problem_set: ProblemSet, mark: Mark
) -> Finished:
    work = marked_alike(assignment.questions, replace(mark, digest=each.attempt.hash))
    return Finished(each, problem_set, work)
