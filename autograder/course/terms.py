"""Notice edits of the dates and penalties. They change totals at once, with no regrade."""

import dataclasses
from zoneinfo import ZoneInfo

from msgspec.structs import asdict

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.course.scores import Scores
from biograde.autograder.gradebook import history
from biograde.autograder.reports.differences import TotalChange, total_change
from biograde.autograder.scoring.facts import Released, Terms
from biograde.autograder.scoring.policy import Policy


def terms_of(policy: Policy) -> Terms:
    return Terms(
        str(policy.zone),
        policy.due,
        policy.grace_minutes,
        policy.late_percent_per_day,
        policy.lateness_by_lms,
        policy.best_counts,
    )


def note_edits(assignment: Assignment, who: str) -> list[TotalChange]:
    """Log and return the totals that an edit has changed since anyone last looked."""
    book, name, present = assignment.book, assignment.name, terms_of(assignment.policy)
    if history.about_the_class(book, name).terms == present:
        return []
    with book.transaction():
        now = Scores(assignment)
        if (former := now.history.terms) == present:
            return []
        changes = _changes(now, former) if former else []
        # An edit that changes no total would only crowd the assignment's log.
        what = f"edited dates or penalties changed {len(changes)} total{'s' * (len(changes) != 1)}"
        entry = history.log(book, who, name if changes else "", "", what)
        history.append(book, entry, name, [Released(), present])
        for change in changes:
            told = f"total {change.before} to {change.after}, by #{entry}"
            record(assignment, who, change.student.id, told)
    return changes


def _changes(now: Scores, former: Terms) -> list[TotalChange]:
    before = now.under(now.history)
    fields = asdict(former)
    fields["zone"] = ZoneInfo(former.zone)
    policy = dataclasses.replace(now.rules.policy, **fields)
    before.rules = dataclasses.replace(now.rules, policy=policy)
    return [change for id in now.students if (change := total_change(before.of(id), now.of(id)))]
