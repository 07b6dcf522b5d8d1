"""Keep a submission that was found, or note that a known one was seen again."""

import time

from msgspec.structs import replace

from biograde.autograder.course import changes
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.gradebook import history, submissions
from biograde.autograder.gradebook.submissions import Hashed
from biograde.autograder.intake.model import HandIn
from biograde.autograder.scoring.attempts import Attempt, after_sighting, same_attempt
from biograde.autograder.scoring.facts import Seen, Submission
from biograde.autograder.scoring.history import History


class Sightings:
    """Those of one entry of the log, which is made with the first that says anything new."""

    def __init__(
        self, assignment: Assignment, who: str, what: str, student: str | None = None
    ) -> None:
        self.assignment, self.who, self.what, self.student = assignment, who, what, student
        self.history = History()
        self.entry: int | None = None
        self.catch_up()

    def catch_up(self) -> None:
        book, name = self.assignment.book, self.assignment.name
        self.history.extend(history.recorded(book, name, self.student, self.history.last_number))

    def keep(self, found: HandIn) -> tuple[int, bool]:
        """Return the submission's number, and whether it is new. Call it inside a transaction."""
        self.catch_up()
        hashed, work = Hashed.of(found.files), found.work
        submitted_at = found.submitted_at.timestamp() if found.submitted_at else None
        alike = self.history.with_hash(hashed.hash)
        known = same_attempt(alike, found.student, found.source, submitted_at)
        id = known.id if known else submissions.add(self.assignment.book, hashed)
        seen = Seen(
            Submission(id, hashed.hash, work.filename, work.variant, work.unreadable),
            found.student,
            time.time(),
            found.source,
            tuple(found.paths),
            found.lms,
            found.lms_key,
            found.note,
            submitted_at,
            found.late,
        )
        if known and self._is_put_back(known, found):
            seen = replace(seen, put_back=True)
        if after_sighting(known, seen) != known:
            self._record(seen)
        return id, known is None

    def _is_put_back(self, known: Attempt, found: HandIn) -> bool:
        """Collecting an old download again must not make it count. Restoring a file does."""
        others = self.history.of(known.student).attempts if known.student else ()
        return not found.lms and any(
            other.source == found.source and other.newest_at > known.newest_at for other in others
        )

    def _record(self, seen: Seen) -> None:
        if self.entry is None:
            self.entry = changes.record(self.assignment, self.who, self.student or "", self.what)
        changes.record_more(self.assignment, self.entry, seen)
