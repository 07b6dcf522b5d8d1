"""An assignment's dates and penalties, and what they mean for one student."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.evidence import latest, possible_times

WITH_A_LATE_POLICY = ("canvas", "moodle", "blackboard", "brightspace")
ENDLESS_DAYS = 100_000


@dataclass(frozen=True)
class Policy:
    zone: tzinfo = UTC
    opens: float | None = None
    due: float | None = None
    closes: float | None = None
    grace_minutes: float = 0
    late_percent_per_day: float = 0
    lateness_by_lms: bool = False
    attempts: int = 10
    best_counts: bool = False
    full_feedback: bool = False

    def due_for(self, extension: float | None) -> float | None:
        """An extension only ever adds time, so it sets no due date where there is none."""
        return None if self.due is None else max(self.due, extension or self.due)

    def with_grace(self, moment: float | None) -> float | None:
        return None if moment is None else moment + 60 * self.grace_minutes

    def in_time_until(self, extension: float | None) -> float | None:
        return self.with_grace(self.due_for(extension))

    def days_late_at(self, moment: float, extension: float | None) -> int:
        """Every day that has begun, by the course's clocks."""
        end = self.in_time_until(extension)
        if end is None or moment <= end:
            return 0
        handed_in, deadline = (datetime.fromtimestamp(each, self.zone) for each in (moment, end))
        return max(1, math.ceil((handed_in - deadline) / timedelta(days=1)))

    def days_late(self, attempt: Attempt, extension: float | None) -> tuple[int, int]:
        """The fewest and the most that the evidence allows."""
        if self.lateness_by_lms and attempt.channel in WITH_A_LATE_POLICY:
            return 0, 0
        if said := attempt.days_late:
            days = said.days
            if days and said.deadline is not None:
                # The last moment of that many days, so that a later extension still helps.
                end = datetime.fromtimestamp(said.deadline, self.zone) + timedelta(days)
                days = self.days_late_at(end.timestamp(), extension)
            return days, days
        if times := possible_times(attempt):
            return self.days_late_at(times[0], extension), self.days_late_at(times[-1], extension)
        most = self.days_late_at(latest(attempt), extension)
        if not attempt.late:
            return 0, most if attempt.time_unknown else 0
        if extension and not most and attempt.received_at > (self.due or math.inf):
            return 0, 0
        return int(not extension and not self.grace_minutes), ENDLESS_DAYS

    def share_lost(self, days_late: int) -> float:
        return min(1.0, days_late * self.late_percent_per_day / 100)
