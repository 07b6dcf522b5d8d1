"""What Moodle's grading worksheet tells us: when work came in, and whether the sheet is stale."""

from pathlib import Path
from typing import NamedTuple

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history
from biograde.autograder.lms.worksheet import read_submission_times
from biograde.autograder.scoring import evidence
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.facts import Listed
from biograde.autograder.scoring.history import History

ZONE_STEP = 15 * evidence.MINUTE
"""Any two time zones differ by a multiple of this."""


def _by_participant(known: History) -> dict[str, list[Attempt]]:
    """Participant numbers belong to one assignment, so another's worksheet matches none."""
    found: dict[str, list[Attempt]] = {}
    for attempt in known.attempts.values():
        if attempt.channel == "moodle" and not attempt.team:
            found.setdefault(attempt.lms_key.rpartition("_")[2], []).append(attempt)
    return found


def participants(known: History) -> dict[str, str]:
    """Whose each participant number is, where all its files agree."""
    whose = {
        number: {each.student if each.sender is None else each.sender for each in attempts} - {None}
        for number, attempts in _by_participant(known).items()
    }
    return {number: ids.pop() or "" for number, ids in whose.items() if len(ids) == 1}


class Reading(NamedTuple):
    entry: int | None = None
    """That of the log, if any time was news."""
    uncollected: int = 0
    """How many have handed in there, but are in no download that was collected."""


def take_times(assignment: Assignment, who: str, path: Path) -> Reading:
    """Any file but a Moodle worksheet tells nothing."""
    if not (listings := read_submission_times(path, assignment.course.zone)):
        return Reading()
    with assignment.book.transaction():
        known = history.load(assignment.book, assignment.name)
        collected, news, behind = _by_participant(known), [], []
        if collected and collected.keys().isdisjoint(listings):
            raise InputError(
                f"{path}: this is another assignment's worksheet: none of its participant numbers "
                f"is in the work that was collected for {assignment.name}."
            )
        for number, attempts in collected.items():
            if (listing := listings.get(number)) is None:
                continue
            attempt = evidence.in_order(attempts, None)[-1]
            at = listing.at.timestamp() if listing.at else None
            if not listing.submitted or (at and _predates(at, attempt, attempts)):
                behind.append(attempt.student or attempt.source)
            elif at and not _is_known(at, attempt):
                news.append(Listed(attempt.id, at))
        if behind:
            raise InputError(
                f"{path}: this worksheet is older than the work that was collected, such as that "
                f"of {behind[0]}, and Moodle would skip its grades. Download it again."
            )
        entry = (
            record(assignment, who, "", f"read the times in {path.name}", *news) if news else None
        )
    if any(attempt.team for attempt in known.attempts.values()):
        return Reading(entry)
    return Reading(
        entry, sum(each.submitted and n not in collected for n, each in listings.items())
    )


def _predates(at: float, latest: Attempt, attempts: list[Attempt]) -> bool:
    """A gap of whole quarter hours may be a time zone, which scoring weighs."""
    if any(each.listed_at and each.listed_at > at for each in attempts):
        return True
    if latest.submitted_at is None or latest.timed_by_staff:
        return False
    gap = latest.submitted_at - at
    of_another = any(_is_known(at, each) for each in attempts if each is not latest)
    return gap > 2 * evidence.MINUTE and (of_another or gap % ZONE_STEP > 2 * evidence.MINUTE)


def _is_known(at: float, attempt: Attempt) -> bool:
    known = attempt.listed_at or attempt.submitted_at
    return known is not None and abs(known - at) <= evidence.MINUTE
