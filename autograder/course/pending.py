"""Which attempts need marking, and how much of it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from biograde.autograder.course.scores import Scores
from biograde.autograder.disk import PACKAGE
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.gradebook import marks
from biograde.autograder.gradebook.marks import Saved
from biograde.autograder.scoring.attempts import Attempt


@dataclass(frozen=True)
class Pending:
    attempt: Attempt
    variant: str
    """The data to mark it on."""
    needs_run: bool
    saved: Saved | None
    unchanged: Collection[str] = ()
    """The problems whose saved marks stand."""


def pending(scores: Scores, *, remark: bool = False, rerun: bool = False) -> list[Pending]:
    """Without `remark`, marks stand unless the course's own files have outdated them."""
    return [
        _work_on(scores, student, attempt, remark, rerun)
        for student in scores.students
        for attempt in scores.history.of(student).attempts
        if remark or rerun or not (saved := scores.current(attempt)) or saved.faulty
    ]


def _work_on(scores: Scores, student: str, attempt: Attempt, remark: bool, rerun: bool) -> Pending:
    present, saved = scores.assignment.scheme, scores.saved(attempt)
    variant = scores.variant_of(student, attempt)
    if attempt.unreadable:
        return Pending(attempt, variant, False, saved)
    if (
        rerun
        or saved is None
        or not saved.scheme.runs_like(present)
        or not marks.has_answers(scores.assignment.book, attempt.id, variant)
    ):
        return Pending(attempt, variant, True, saved)
    # A regrade after an edit may skip the other problems, if the same biograde marked them.
    upgraded = saved.scheme.engine != engine()
    if saved.faulty or (remark and (upgraded or saved.scheme.marks_like(present))):
        return Pending(attempt, variant, False, saved)
    unchanged = dict(saved.scheme.problems.items() & present.problems.items())
    return Pending(attempt, variant, False, saved, unchanged)


@cache
def engine() -> str:
    """A digest of the installed code that can bear on a mark."""
    marking = (f"autograder/{name}" for name in ("answers", "marking", "problems", "sources"))
    folders = (PACKAGE / name for name in ("assignments", "reference", *marking))
    return fingerprint([file.read_bytes() for f in folders for file in sorted(f.rglob("*.py"))])
