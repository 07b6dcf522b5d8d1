from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from support.scoring import DAY, DUE, history, score, seen, work

from biograde.autograder.marking.marks import Mark, Verdict
from biograde.autograder.scoring.access import access
from biograde.autograder.scoring.facts import (
    Assigned,
    Extended,
    Marked,
    Overridden,
    Override,
    Published,
    RubricItemRemoved,
    RubricItemSet,
    StaffMark,
    Undone,
)
from biograde.autograder.scoring.policy import Policy

ESSAY = Mark(Verdict.AWAITING, digest="words")
FAULT = Mark(Verdict.FAULT, digest="words")
ITEM = RubricItemSet(1, "essay", "Clear", 0.5)


def marked(share, items=(), answer="words", question="essay"):
    return Marked("ann", question, StaffMark(share, items, "", answer, "Ada"))


@pytest.mark.parametrize(
    ("facts", "essay", "total", "status"),
    [
        ([], None, 8, "graded"),
        ([], ESSAY, 8, "awaiting marking"),
        ([], FAULT, None, "grader fault"),
        ([marked(0.5)], FAULT, 9, "graded"),
        ([marked(0.75)], ESSAY, 9.5, "graded"),
        ([marked(0.75, answer="other words")], ESSAY, 8, "awaiting marking"),
        ([marked(1), Marked("ann", "essay", None, answer="words")], ESSAY, 8, "awaiting marking"),
        ([marked(0.25, answer="code", question="sum")], None, 2, "graded"),
        ([ITEM, marked(0.25, (1,))], ESSAY, 9.5, "graded"),
        ([ITEM, marked(1, (1,))], ESSAY, 10, "graded"),
        ([ITEM, marked(-1, (1,))], ESSAY, 8, "graded"),
        ([ITEM, marked(0, (1,)), RubricItemSet(1, "essay", "Clear", 1)], ESSAY, 10, "graded"),
        ([ITEM, marked(0.25, (1,)), RubricItemRemoved(1)], ESSAY, 8.5, "graded"),
        ([Overridden("ann", Override(3, "Oral"))], FAULT, 3, "grader fault"),
        ([Overridden("ann", Override(3, "Oral")), Overridden("ann", None)], None, 8, "graded"),
        ([Overridden("bo", Override(3, "Oral"))], None, 8, "graded"),
        ([Assigned(1, "bo")], None, None, "missing"),
        ([Assigned(1, "bo"), seen(1)], None, None, "missing"),
        ([marked(0.5), marked(1), Undone(3)], ESSAY, 9, "graded"),
        ([marked(0.5), marked(1), Undone(3), Undone(4)], ESSAY, 10, "graded"),
        ([Undone(1)], None, None, "missing"),
    ],
)
def test_marks_and_decisions(facts, essay, total, status):
    found = score([seen(1), *facts], {1: work(essay=essay)})
    assert (found.total, found.status) == (total, status)


def test_work_without_marks_has_no_total():
    assert (score([seen(1)], {}).total, score([seen(1)], {}).status) == (None, "not graded yet")


@pytest.mark.parametrize(
    ("after", "grace", "extension", "total"),
    [
        (0, 0, None, 8),
        (1, 0, None, 7.2),
        (DAY, 0, None, 7.2),
        (DAY + 1, 0, None, 6.4),
        (30 * DAY, 0, None, 0),
        (600, 10, None, 8),
        (601, 10, None, 7.2),
        (3 * DAY, 0, 3 * DAY, 8),
        (3 * DAY, 0, 2 * DAY, 7.2),
    ],
)
def test_each_day_begun_costs_its_share(after, grace, extension, total):
    facts = [seen(1, submitted_at=DUE + after), Extended("ann", extension and DUE + extension)]
    policy = {"due": DUE, "grace_minutes": grace, "late_percent_per_day": 10}
    assert score(facts, {1: work()}, **policy).total == total


@pytest.mark.parametrize(
    ("due", "handed_in", "days"),
    [("10-30 23:59", "10-31 23:30", 1), ("03-27 23:59", "03-29 00:30", 2)],
    ids=["a day of 25 hours", "a day of 23 hours"],
)
def test_days_are_counted_by_the_courses_clocks(due, handed_in, days):
    zone = ZoneInfo("Europe/Berlin")
    due, handed_in = (
        datetime.fromisoformat(f"2027-{text}").replace(tzinfo=zone).timestamp()
        for text in (due, handed_in)
    )
    assert (
        score([seen(1, submitted_at=handed_in)], {1: work()}, due=due, zone=zone).days_late == days
    )


@pytest.mark.parametrize(
    ("policy", "extension", "published", "expected"),
    [
        ({}, None, False, "open"),
        ({}, None, True, "marks solutions"),
        ({"opens": DUE + 1}, None, False, ""),
        ({"attempts": 1}, None, False, ""),
        ({"due": DUE + 1}, None, True, "open"),
        ({"due": DUE + 1, "full_feedback": True}, None, True, "open marks"),
        ({"due": DUE - 1}, None, False, "marks"),
        ({"due": DUE - 1}, None, True, "marks solutions"),
        ({"due": DUE - 1, "grace_minutes": 1}, None, True, "open"),
        ({"due": DUE - 1, "closes": DUE + 1}, None, True, "open"),
        ({"due": DUE - 2, "closes": DUE - 1}, DUE + 1, True, "open"),
    ],
)
def test_what_a_student_may_do_and_see(policy, extension, published, expected):
    known = history([seen(1, channel="portal"), Extended("ann", extension), Published(published)])
    allowed = access(Policy(**policy), known, "ann", now=DUE)
    found = {
        "open": not allowed.refusal,
        "marks": allowed.full_feedback,
        "solutions": allowed.solutions,
    }
    assert [what for what, yes in found.items() if yes] == expected.split()


@pytest.mark.parametrize("extension", [None, DUE + 3 * DAY])
@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize(
    "dates", [{}, {"due": DUE}, {"opens": DUE - DAY, "due": DUE, "closes": DUE + DAY}]
)
def test_a_student_sees_no_more_until_the_next_change(dates, published, extension):
    known = history([Extended("ann", extension), Published(published)])
    policy = Policy(**dates, grace_minutes=120)
    hours = range(int(DUE - 2 * DAY) + 1, int(DUE + 4 * DAY), 3600)
    views = [(now, access(policy, known, "ann", now, can_upload=False)) for now in hours]
    for (_, before), (now, after) in pairwise(views):
        if (before.full_feedback, before.solutions) != (after.full_feedback, after.solutions):
            assert before.next_change < now
    assert views[-1][1].next_change is None
