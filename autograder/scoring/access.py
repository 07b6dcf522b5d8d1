"""When one student may hand in, and how much they may see."""

from dataclasses import dataclass

from biograde.autograder.scoring.attempts import PORTAL
from biograde.autograder.scoring.history import StudentHistory
from biograde.autograder.scoring.policy import Policy


@dataclass(frozen=True)
class Access:
    opens: float | None
    due: float | None
    closes: float | None
    started: bool
    late: bool
    closed: bool
    attempts_left: int
    full_feedback: bool
    solutions: bool

    @property
    def refusal(self) -> str:
        if not self.started:
            return "This assignment is not open yet."
        if self.closed:
            return "This assignment is closed."
        return "" if self.attempts_left else "You have used all your attempts."


def access(policy: Policy, history: StudentHistory, published: bool, now: float) -> Access:
    """With no date to end it, hand-in ends when staff publish the solutions.

    Using up the attempts does not bring feedback forward: it could be passed to classmates.
    """
    in_time = policy.in_time_until(history.extension)
    closes = max(filter(None, (in_time, policy.closes)), default=None)
    closed = published if closes is None else now > closes
    used = sum(each.channel == PORTAL and not each.unreadable for each in history.attempts)
    return Access(
        policy.opens,
        policy.due_for(history.extension),
        closes,
        started=policy.opens is None or now >= policy.opens,
        late=in_time is not None and now > in_time,
        closed=closed,
        attempts_left=max(0, policy.attempts - used),
        full_feedback=closed or policy.full_feedback,
        solutions=closed and published,
    )
