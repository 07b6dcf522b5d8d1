"""When one student may hand in, and how much they may see. Every route to a student asks here."""

from collections.abc import Container
from dataclasses import dataclass

from biograde.autograder.scoring.attempts import PORTAL
from biograde.autograder.scoring.history import History
from biograde.autograder.scoring.policy import Policy


@dataclass(frozen=True)
class Access:
    opens: float | None
    due: float | None
    closes: float | None
    started: bool
    closed: bool
    class_closed: bool
    """Nobody can hand in any more. Hidden inputs and a function's code are the same for everyone,
    so no setting shows them before then."""
    days_late: int
    """For work that is handed in now."""
    attempts_left: int
    full_feedback: bool
    solutions: bool
    uploads_for_feedback: bool
    """Nobody can hand in on their data any more, so further tries give nothing away."""
    next_change: float | None
    """When time alone may next let them see more."""

    @property
    def refusal(self) -> str:
        if not self.started:
            return "This assignment is not open yet."
        if self.closed:
            return "This assignment is closed."
        return "" if self.attempts_left else "You have used all your attempts."


def access(
    policy: Policy,
    history: History,
    student: str,
    now: float,
    *,
    can_upload: bool = True,
    enrolled: Container[str] | None = None,
) -> Access:
    """With no date to end it, hand-in ends when staff publish the solutions.

    Using up the attempts does not bring feedback forward: it could be passed to classmates.
    """

    def closes_for(id: str) -> float | None:
        extension = policy.with_grace(history.extension_of(id))
        for_all = max(filter(None, (policy.with_grace(policy.due), policy.closes)), default=None)
        return for_all and max(for_all, extension or for_all)

    def is_closed(id: str) -> bool:
        if closes := closes_for(id):
            return now > closes
        return history.published and now > (policy.with_grace(history.extension_of(id)) or 0)

    own, closes, closed = history.of(student), closes_for(student), is_closed(student)
    started = policy.opens is None or now >= policy.opens
    used = sum(each.channel == PORTAL and not each.unreadable for each in own.attempts)
    # Where work comes by other ways and has no date, staff decide by sending the feedback.
    no_further_attempt = closes is None and not can_upload and now > (own.extension or 0)
    data_is_spent = started and all(map(is_closed, history.sharing(student)))
    last = history.longest_extended(enrolled) or student
    ends = (policy.with_grace(history.extension_of(id)) for id in (student, last))
    moments = policy.opens, closes, own.extension, *ends
    return Access(
        policy.opens,
        policy.due_for(own.extension),
        closes,
        started,
        closed,
        class_closed=started and closed and is_closed(last),
        days_late=policy.days_late_at(now, own.extension),
        attempts_left=max(0, policy.attempts - used),
        full_feedback=started and (closed or policy.full_feedback or no_further_attempt),
        solutions=history.published and data_is_spent,
        uploads_for_feedback=data_is_spent,
        next_change=min((at for at in moments if at and at >= now), default=None),
    )
