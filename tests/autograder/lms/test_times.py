from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from biograde.autograder.lms.times import parse_time

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    "text",
    [
        "Monday, 14 September 2026, 9:05 PM",
        "Monday, September 14, 2026, 9:05\N{NARROW NO-BREAK SPACE}pm",
        "Monday, 14 September 2026, 21:05",
        "Sept. 14, 2026 905 p.m.",
        "9/14/2026 21:05",
        "9/14/26 9:05 PM",
        "14/09/2026 21:05",
        "14.09.2026 21:05",
        "14-Sep-26 21:05",
        "2026-09-14 21:05:00",
        "2026-09-14 21:05:00.000000 EDT",
        "2026-09-15 03:05:00 CEST",
        "2026-09-15 01:05:00 UTC",
        "2026-09-15T01:05:00Z",
        "2026-09-15T01:05:00+00:00",
        "2026-09-14 22:05:00 -03",
        "2026-09-15 06:50:00 +0545",
        "2026-09-14 18:05:00 America/Los_Angeles",
    ],
)
def test_spellings_of_one_time(text):
    assert parse_time(text, NEW_YORK) == datetime(2026, 9, 15, 1, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-",
        "14 September 2026",
        "2/3/2026 21:05",
        "26-02-03 21:05",
        "2026-09-14 25:05",
        "2026-09-14 21:05 AM",
        "9999-12-31 23:59",
        "2026-09-14 21:05 IST",
        "2026-09-14 21:05 CST",
        "2026-09-14 21:05 America",
    ],
)
def test_what_is_unreadable_or_ambiguous_is_not_guessed(text):
    assert parse_time(text, NEW_YORK) is None


@pytest.mark.parametrize(
    ("text", "zone", "in_utc"),
    [
        ("2026-02-03 12:00 CST", "America/Chicago", "02-03 18:00"),
        ("2026-02-03 12:00 CST", "Asia/Shanghai", "02-03 04:00"),
        ("2026-02-03 12:00 IST", "Asia/Kolkata", "02-03 06:30"),
        ("2026-11-01 01:30 EST", "America/New_York", "11-01 06:30"),
        ("2026-11-01 01:30 EDT", "America/New_York", "11-01 05:30"),
        ("02.03.2026 12:00", "Europe/Berlin", "03-02 11:00"),
    ],
)
def test_what_the_course_or_the_spelling_settles(text, zone, in_utc):
    assert f"{parse_time(text, ZoneInfo(zone)).astimezone(UTC):%m-%d %H:%M}" == in_utc
