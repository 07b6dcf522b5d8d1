"""An attempt is a submission, with all that is known of whose it is and when it came."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from biograde.autograder.scoring.facts import AboutAFile, Assigned, DaysLate, Listed, Seen

PORTAL = "portal"


class Attempt(Struct, frozen=True, kw_only=True, gc=False):
    """`Submission` and `Seen` explain the fields that they share with this."""

    id: int
    hash: str
    content: str = ""
    filename: str = ""
    variant: str | None = None
    unreadable: str | None = None
    damaged: bool = False
    exported: str = ""

    student: str | None
    """None while it is unmatched, or if it is nobody's."""
    sender: str | None = None
    """The student whom the LMS's account belongs to, whatever staff have said since."""
    by_staff: bool = False
    """Staff chose the student, or nobody."""
    sure: bool = True

    source: str = ""
    paths: tuple[str, ...] = ()
    channel: str = ""
    lms_key: str = ""
    account: str = ""
    team: bool = False
    note: str = ""

    received_at: float
    placed_at: float = 0
    """When it last turned up in a new place, where it may have been handed in again."""
    submitted_at: float | None = None
    timed_by_staff: bool = False
    time_unknown: bool = False
    taken_after: float | None = None
    listed_at: float | None = None
    """The time that Moodle's worksheet gives for its sender's work."""
    late: bool = False
    days_late: DaysLate | None = None
    upload: int | None = None

    entry: int = 0
    """The entry of the log in which it was first seen."""
    arrived: int = 0
    """The fact by which it became its student's, or was last put back."""
    since: int = 0
    """The fact by which it arrived, or later became surely its student's."""
    listed_since: int = 0
    places: Mapping[str, int] = {}
    """For each place that has held it, the fact by which it last came there."""


def after_sighting(attempt: Attempt | None, seen: Seen, number: int, entry: int) -> Attempt:
    if attempt is None:
        return _first_seen(seen, number, entry)
    changes: dict[str, object] = {"source": seen.source, "paths": seen.paths}
    if not attempt.by_staff and (seen.sure or not attempt.sure or attempt.student is None):
        changes |= {"student": seen.student, "note": seen.note, "sure": seen.sure}
        if (seen.student, seen.sure) != (attempt.student, attempt.sure):
            changes["since"] = number
        if seen.student != attempt.student:
            changes["arrived"] = number
    if seen.place and (seen.put_back or seen.place not in attempt.places):
        changes |= {"places": {**attempt.places, seen.place: number}, "placed_at": seen.at}
        if seen.put_back:
            changes |= {"arrived": number, "since": number}
    return replace(attempt, **changes | (_from_the_lms(attempt, seen) if seen.channel else {}))


def _first_seen(seen: Seen, number: int, entry: int) -> Attempt:
    submission = seen.submission
    return Attempt(
        id=submission.id,
        hash=submission.hash,
        content=submission.content,
        filename=submission.filename,
        variant=submission.variant,
        unreadable=submission.unreadable,
        damaged=submission.damaged,
        exported=submission.exported,
        student=seen.student,
        sender=seen.student,
        sure=seen.sure,
        source=seen.source,
        paths=seen.paths,
        channel=seen.channel,
        lms_key=seen.lms_key,
        account=seen.account,
        team=seen.team,
        note=seen.note,
        received_at=seen.at,
        submitted_at=seen.submitted_at,
        time_unknown=seen.time_unknown,
        taken_after=seen.taken_after,
        late=seen.late,
        upload=seen.upload,
        entry=entry,
        arrived=number,
        since=number,
        places={seen.place: number} if seen.place else {},
    )


def _from_the_lms(attempt: Attempt, seen: Seen) -> dict[str, object]:
    submitted_at = attempt.submitted_at or seen.submitted_at
    return {
        "sender": seen.student,
        "lms_key": seen.lms_key,
        "account": seen.account,
        "team": seen.team,
        "upload": seen.upload,
        "submitted_at": submitted_at,
        "time_unknown": seen.time_unknown and submitted_at is None,
        "taken_after": max(filter(None, (attempt.taken_after, seen.taken_after)), default=None),
        # An extension in the LMS lifts its flag, and an older download must not bring that back.
        "late": seen.late and attempt.late,
        "days_late": None if attempt.late and not seen.late else attempt.days_late,
    }


def after_decision(attempt: Attempt, fact: AboutAFile, number: int) -> Attempt:
    match fact:
        case DaysLate():
            return replace(attempt, days_late=fact)
        case Listed(at=at):
            return replace(attempt, listed_at=at, listed_since=number)
        case Assigned(student=student, submitted_at=at):
            is_news = (student, True) != (attempt.student, attempt.sure)
            since = number if is_news else attempt.since
            if student != attempt.student:
                attempt = replace(attempt, arrived=number)
            attempt = replace(
                attempt, student=student, since=since, by_staff=True, sure=True, note=""
            )
            if at is None:
                return attempt
            return replace(attempt, submitted_at=at, timed_by_staff=True, days_late=None)


def same_attempt(alike: Iterable[Attempt], seen: Seen, owner: str | None = None) -> Attempt | None:
    """Which of the attempts with the very same files is being seen again, if any.

    `owner` is the student whose staff say that it is.
    """

    def same_moment(attempt: Attempt) -> bool:
        if (seen.channel, seen.upload) != (attempt.channel, attempt.upload):
            return False
        times = seen.submitted_at, attempt.submitted_at
        return None in times or times[0] == times[1] or attempt.timed_by_staff

    def same_sender(attempt: Attempt) -> bool:
        same_source = attempt.source == seen.source
        if owner and not seen.channel and attempt.student and attempt.sure:
            # Sent by hand once more, the same bytes are another attempt.
            return seen.place in attempt.places
        if attempt.student is not None and attempt.student == (owner or seen.student):
            return True
        return same_source and (attempt.student is None or attempt.by_staff or bool(owner))

    fitting = (each for each in alike if same_moment(each) and same_sender(each))
    return max(fitting, key=lambda attempt: attempt.id, default=None)
