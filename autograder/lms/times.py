"""Reading a date and time as an LMS or a spreadsheet writes it, without guessing."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

_TIME = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>.{6,30}?)(?:,? (?:at )?|T)"
    r"(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?: ?(?P<zone>[+-][\d:]+|[a-z][\w/+:-]{0,50}))?",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])([01]?\d):?([0-5]\d)?")
_DAYS_IN_WORDS = [
    order.format(month, year)
    for order in ("%d {} {}", "{} %d {}")
    for month in ("%b", "%B")
    for year in ("%Y", "%y")
]
_DAYS_IN_DIGITS = ["%Y %m %d", "%d %m %Y", "%d %m %y"]
_OTHER_ORDERS = {
    **{mark: ["%m %d %Y", "%m %d %y"] for mark in "/_ "},
    "-": ["%m %d %Y", "%m %d %y", "%y %m %d"],
}
"""By what divides the date. With dots, the month never comes first."""


def parse_time(text: str, zone: tzinfo, *, unstated: tzinfo | None = None) -> datetime | None:
    """None if the text is not a date with a time, or could be two different ones.

    `zone` is the course's. It also serves a text that names no zone, unless `unstated` is given.
    """
    found = _TIME.fullmatch(" ".join(text.split()))
    if not found or not (day := _day(found["day"])):
        return None
    hour, minute, second = int(found["hour"]), int(found["minute"]), float(found["second"] or 0)
    if hour > (12 if found["half"] else 23) or minute > 59 or second >= 61:
        return None
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    time = day + timedelta(hours=hour, minutes=minute, seconds=second)
    stated = _zone(found["zone"], time, zone) if found["zone"] else unstated or zone
    return time.replace(tzinfo=stated) if stated else None


def _day(text: str) -> datetime | None:
    words = re.sub(r"(?i)\bsept\b", "Sep", " ".join(re.findall(r"[^\W_]+", text)))
    others = _OTHER_ORDERS.get(text.lstrip("0123456789")[:1], [])
    days = set()
    for format in (*_DAYS_IN_WORDS, *_DAYS_IN_DIGITS, *others):
        with suppress(ValueError):
            days.add(datetime.strptime(words, format))
    # The extreme years overflow on a change of zone.
    return min(days) if len(days) == 1 and 1970 < min(days).year < 9999 else None


def _zone(name: str, time: datetime, course: tzinfo) -> tzinfo | None:
    if found := _OFFSET.fullmatch("+0" if name == "Z" else name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    if offsets := _offsets(name, time.year, course) or _offsets_anywhere(name, time.year):
        return timezone(min(offsets)) if len(offsets) == 1 else None
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def _offsets(abbreviation: str, year: int, zone: tzinfo) -> set[timedelta]:
    """What an abbreviation such as EDT means in a zone's winter or summer, if it is used there."""
    seasons = [datetime(year, month, 1, tzinfo=zone) for month in (1, 7)]
    return {time.utcoffset() or timedelta() for time in seasons if time.tzname() == abbreviation}


@lru_cache
def _offsets_anywhere(abbreviation: str, year: int) -> set[timedelta]:
    if not re.fullmatch("[A-Za-z]{3,5}", abbreviation):
        return set()
    zones = map(ZoneInfo, available_timezones())
    return {offset for zone in zones for offset in _offsets(abbreviation, year, zone)}
