"""Grades and feedback, in the files that other systems take."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from biograde.autograder.course import locks
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.results import FEEDBACK, write_results
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import links
from biograde.autograder.lms.archives import LMS_NAMES, FeedbackFile, write_feedback_zip
from biograde.autograder.lms.fill import Filled, fill_gradebook
from biograde.autograder.reports.tables import otter_rows
from biograde.autograder.scoring.scores import Score, Status
from biograde.autograder.student import Role
from biograde.autograder.tables import write_csv


@dataclass(frozen=True)
class LeftOut:
    withheld: list[str]
    """They can still hand in, and may not see all that their feedback holds."""
    unplaced: list[str]
    """The LMS could not tell whose their file is."""


def _final(scores: Scores, partial: bool) -> Iterator[Score]:
    """This raises at the end, so use up the scores before writing anything."""
    name = scores.assignment.name
    unsettled: dict[Status, list[str]] = {}
    for score in scores:
        if not score.settled:
            unsettled.setdefault(score.status, []).append(score.student.id)
        if score.total is not None:
            yield score
    if stale := unsettled.get(Status.UNGRADED):
        raise InputError(
            f"{name}: {len(stale)} submissions have no marks for the present settings. "
            f"Run: biograde regrade {name}"
        )
    if unsettled and not partial:
        counts = "; ".join(
            f"{status}: {len(ids)}, such as {ids[0]}" for status, ids in unsettled.items()
        )
        raise InputError(
            f"{name} is not fully marked ({counts}). Finish with biograde mark, or pass "
            "--partial to export the points so far."
        )


def export_into(
    assignment: Assignment,
    source: Path,
    out: Path,
    *,
    column: str | None = None,
    partial: bool = False,
) -> Filled:
    return fill_gradebook(
        source,
        out,
        names=[assignment.name, assignment.title],
        column=column,
        roster=list(assignment.students.values()),
        scores={s.student.id: s.total or 0 for s in _final(Scores(assignment), partial)},
        maximum=assignment.maximum,
    )


def export_otter(assignment: Assignment, out: Path, *, partial: bool = False) -> None:
    write_csv(out, list(otter_rows(assignment.info, _final(Scores(assignment), partial))))


def export_feedback(
    assignment: Assignment, out: Path, lms: str | None, now: float, *, partial: bool = False
) -> LeftOut:
    """By default, the LMS is the one that the work came from."""
    with locks.exclusive(assignment.course.root):
        scores = Scores(assignment)
        lms = lms or _lms_used(scores)
        graded = [(s.student, s.attempt) for s in _final(scores, partial) if s.work and s.attempt]
        withheld = _withheld(scores, now)
        write_results(assignment)
        files = (
            FeedbackFile(
                student,
                attempt.lms_key if attempt.channel == lms else "",
                f"{assignment.name}-{FEEDBACK}",
                (assignment.folder("results") / student.id / FEEDBACK).read_bytes(),
            )
            for student, attempt in graded
            if student.id not in withheld
        )
        unplaced = write_feedback_zip(out, lms, files)
    return LeftOut(sorted(withheld), [student.id for student in unplaced])


def _lms_used(scores: Scores) -> str:
    used = {attempt.channel for attempt in scores.history.attempts.values()} & set(LMS_NAMES)
    if len(used) != 1:
        raise InputError(f"Say which system the zip is for: --lms {'|'.join(LMS_NAMES)}")
    return min(used)


def _withheld(scores: Scores, now: float) -> set[str]:
    published = scores.history.published
    if scores.assignment.policy.full_feedback and not published:
        return set()
    # Solutions must wait wherever the work is handed in; marks and hints only for the portal.
    concerned = (
        scores.students if published else links.holders(scores.assignment.book, Role.STUDENT)
    )
    return {id for id in concerned if not scores.access(id, now).closed}
