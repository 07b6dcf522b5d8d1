"""An assignment's dates and penalties, and what they mean for one student."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from biograde.autograder.scoring.attempts import Attempt


@dataclass(frozen=True)
class Policy:
    zone: tzinfo = UTC
    opens: float | None = None
    due: float | None = None
    closes: float | None = None
    grace_minutes: float = 0
    late_percent_per_day: float = 0
    attempts: int = 10
    full_feedback: bool = False

    def due_for(self, extension: float | None) -> float | None:
        return self.due if extension is None else extension

    def in_time_until(self, extension: float | None) -> float | None:
        due = self.due_for(extension)
        return None if due is None else due + 60 * self.grace_minutes

    def days_late(self, attempt: Attempt, extension: float | None) -> int:
        """Every day that has begun, by the course's clocks."""
        if attempt.submitted_at is None:
            # The LMS says that it is late but not by how much; an extension may well cover it.
            return int(attempt.late and extension is None)
        end = self.in_time_until(extension)
        if end is None or attempt.submitted_at <= end:
            return 0
        handed_in, deadline = (
            datetime.fromtimestamp(moment, self.zone) for moment in (attempt.submitted_at, end)
        )
        return max(1, math.ceil((handed_in - deadline) / timedelta(days=1)))

    def penalty(self, earned: float, days_late: int) -> float:
        share = min(1.0, days_late * self.late_percent_per_day / 100)
        return round(share * earned, 4)
