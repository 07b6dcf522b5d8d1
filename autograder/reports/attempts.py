"""A student's attempts, as staff and the student see them listed."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from biograde.autograder.scoring import evidence
from biograde.autograder.scoring.attempts import PORTAL, Attempt
from biograde.autograder.scoring.counting import flaw_of
from biograde.autograder.scoring.history import StudentHistory
from biograde.autograder.scoring.scores import Hold, Score, Status

_WAYS = {PORTAL: "the web pages", "": "a folder or file", "nbgrader": "nbgrader"}


class AttemptRow(NamedTuple):
    attempt: Attempt
    score: Score
    """What it would get if it counted."""
    state: str
    counts: bool

    def when(self, clock: Callable[[float], str]) -> str:
        """All that is known of when it came."""
        attempt = self.attempt
        if times := evidence.possible_times(attempt):
            said = "handed in " + " or ".join(map(clock, times))
            return said + ", by staff's word" * attempt.timed_by_staff
        clues = [
            f"collected {clock(attempt.received_at)}",
            f"upload {attempt.upload}" if attempt.upload else "",
            "marked LATE" * attempt.late,
            "its time cannot be read" * attempt.time_unknown,
        ]
        return ", ".join(filter(None, clues))

    @property
    def way(self) -> str:
        channel = self.attempt.channel
        return _WAYS.get(channel, channel.capitalize())


def handed_in(attempt: Attempt, clock: Callable[[float], str]) -> str:
    """For a column of times. That of the collection is only a bound, and is shown as one."""
    times = evidence.possible_times(attempt)
    return " or ".join(map(clock, times)) or f"before {clock(evidence.latest(attempt))}"


def attempt_row(attempt: Attempt, own: Score, final: Score, history: StudentHistory) -> AttemptRow:
    counts = (
        final.attempt is not None and final.attempt.id == attempt.id and not final.attempt_in_doubt
    )
    flaw = flaw_of(attempt, lambda _: own.work is not None and own.work.blank)
    if final.hold is Hold.LATENESS and attempt.id in final.rivals:
        own = replace(own, status=Status.HELD, hold=final.hold, days_late=0)
    if final.attempt_in_doubt and (attempt.id in final.rivals or attempt == final.attempt):
        state = "may count"
    elif counts:
        decided = history.chosen == attempt and not history.chosen_assumed
        state = "counts, by decision" if decided else "counts"
    else:
        state = flaw or "does not count"
    return AttemptRow(attempt, own, state, counts)
