"""An attempt is a submission, with all that is known of whose it is and when it came."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from biograde.autograder.scoring.facts import Assigned, Seen

PORTAL = "portal"


class Attempt(Struct, frozen=True, kw_only=True, gc=False):
    """`Submission` and `Seen` explain the fields that they share with this."""

    id: int
    hash: str
    filename: str = ""
    variant: str | None = None
    unreadable: str | None = None
    student: str | None
    """None while it is unmatched, or if it is nobody's."""
    by_staff: bool = False
    """Staff chose the student, or nobody."""
    source: str = ""
    paths: tuple[str, ...] = ()
    channel: str = ""
    lms_key: str = ""
    note: str = ""
    submitted_at: float | None = None
    late: bool = False
    received_at: float
    newest_at: float
    """When it last became the newest in its place. This orders attempts that have no time."""


def after_sighting(attempt: Attempt | None, seen: Seen) -> Attempt:
    submission = seen.submission
    attempt = attempt or Attempt(
        id=submission.id,
        hash=submission.hash,
        filename=submission.filename,
        variant=submission.variant,
        unreadable=submission.unreadable,
        student=seen.student,
        submitted_at=seen.submitted_at,
        received_at=seen.at,
        newest_at=seen.at,
    )
    # A plain folder knows less than an LMS, and a download less than staff.
    origin = seen if seen.channel or not attempt.channel else attempt
    owner = attempt if attempt.by_staff else seen
    return replace(
        attempt,
        source=seen.source,
        paths=seen.paths,
        student=owner.student,
        note=owner.note,
        channel=origin.channel,
        lms_key=origin.lms_key,
        late=origin.late,
        newest_at=seen.at if seen.put_back else attempt.newest_at,
    )


def after_assignment(attempt: Attempt, assigned: Assigned) -> Attempt:
    at = attempt.submitted_at if assigned.submitted_at is None else assigned.submitted_at
    return replace(attempt, student=assigned.student, submitted_at=at, by_staff=True, note="")


def same_attempt(
    alike: Iterable[Attempt], student: str | None, source: str, submitted_at: float | None
) -> Attempt | None:
    """Which of the attempts with the very same files is being seen again, if any."""

    def fits(attempt: Attempt) -> bool:
        same_time = submitted_at in (None, attempt.submitted_at) or attempt.by_staff
        same_place = attempt.source == source and (attempt.student is None or attempt.by_staff)
        return same_time and (same_place or (student is not None and attempt.student == student))

    return max(filter(fits, alike), key=lambda attempt: attempt.id, default=None)


def in_order(attempts: Iterable[Attempt]) -> list[Attempt]:
    """The one that counts comes last. An unreadable file never displaces work that can be read."""

    def rank(each: Attempt) -> tuple[bool, float, float, int]:
        return not each.unreadable, each.submitted_at or each.newest_at, each.newest_at, each.id

    return sorted(attempts, key=rank)
