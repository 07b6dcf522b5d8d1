"""Keep a submission that was found, or note that a known one was seen again."""

import time
from datetime import datetime

from msgspec.structs import replace

from biograde.autograder.course import changes
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.gradebook import history, submissions
from biograde.autograder.gradebook.submissions import Hashed
from biograde.autograder.intake.model import HandIn
from biograde.autograder.scoring.attempts import Attempt, after_sighting, same_attempt
from biograde.autograder.scoring.facts import AnyFact, Assigned, Seen, Submission
from biograde.autograder.scoring.history import History


class Sightings:
    """Those of one entry of the log, which is made with the first that says anything new."""

    def __init__(
        self, assignment: Assignment, who: str, what: str, student: str | None = None
    ) -> None:
        """With a `student`, only their files are looked for among the known ones."""
        self.assignment, self.who, self.what, self.student = assignment, who, what, student
        self.history = History()
        self.entry: int | None = None
        self._unrecorded: list[AnyFact] = []
        self._catch_up()

    def _catch_up(self) -> None:
        book, name = self.assignment.book, self.assignment.name
        self.history.extend(history.recorded(book, name, self.student, self.history.last_number))

    def keep(self, found: HandIn, place: str = "", owner: str | None = None) -> tuple[int, bool]:
        """Return the submission's number, and whether it is new. Call it inside a transaction.

        `owner` is the student whose staff say that it is.
        """
        self._catch_up()
        hashed = Hashed.of(found.files)
        seen = _sighting(found, hashed, place)
        known = same_attempt(self.history.with_hash(hashed.hash), seen, owner)
        # A file that comes back after an undo is the same file, with the same decisions.
        former = known or same_attempt(self.history.taken_back(hashed.hash), seen, owner)
        id = former.id if former else submissions.add(self.assignment.book, hashed)
        put_back = known is not None and self._is_put_back(known, seen.place)
        seen = replace(seen, submission=replace(seen.submission, id=id), put_back=put_back)
        after = after_sighting(known, seen, self.history.last_number + 1, 0)
        # The entry holds the known files too, so that they outlast an undo of an earlier one.
        self._unrecorded.append(seen)
        if assigned := owner and (owner, True) != (after.student, after.by_staff):
            self._unrecorded.append(Assigned(id, owner))
        if self.entry is None and (assigned or after != known):
            whose = self.student or owner or ""
            self.entry = changes.record(self.assignment, self.who, whose, self.what)
        if self.entry is not None:
            changes.record_more(self.assignment, self.entry, *self._unrecorded)
            self._unrecorded.clear()
        return id, known is None

    def _is_put_back(self, known: Attempt, place: str) -> bool:
        others = self.history.of(known.student).attempts if known.student else ()
        return place in known.places and any(
            other.places.get(place, 0) > known.places[place] for other in others
        )


def _sighting(found: HandIn, hashed: Hashed, place: str) -> Seen:
    work = found.work
    return Seen(
        Submission(
            0,
            hashed.hash,
            work.filename,
            work.variant,
            work.unreadable,
            work.damaged,
            hashed.content,
            work.exported,
        ),
        found.student,
        time.time(),
        found.source,
        paths=tuple(found.paths),
        channel=found.lms,
        lms_key=found.lms_key,
        note=found.note,
        submitted_at=_timestamp(found.submitted_at),
        late=found.late,
        sure=found.sure,
        account=found.account and f"{found.lms} {found.account}",
        team=found.team,
        upload=found.upload,
        time_unknown=found.time_unknown,
        taken_after=_timestamp(found.taken_after),
        place="" if found.submitted_at or found.upload else place,
    )


def _timestamp(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None
