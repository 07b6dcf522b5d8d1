"""Who has handed in and when, by Moodle's grading worksheet."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path

from biograde.autograder.errors import InputError
from biograde.autograder.lms.directory import PARTICIPANT
from biograde.autograder.lms.sheet import read_sheet, simplified
from biograde.autograder.lms.times import parse_time


@dataclass(frozen=True)
class Listing:
    submitted: bool
    at: datetime | None
    """To the minute. None if nothing was handed in, or the time cannot be read."""


def read_submission_times(path: Path, zone: tzinfo) -> dict[str, Listing]:
    """By participant number. Empty for any file that is not a Moodle grading worksheet."""
    try:
        sheet = read_sheet(path)
    except InputError:
        return {}
    times = sheet.headed("Last modified (submission)")
    if not times:
        return {}
    listings = {}
    for person in sheet.people:
        if number := person.identifiers.get(PARTICIPANT):
            time = sheet.cell(person.row, times[0])
            status = "".join(sheet.cell(person.row, at) for at in sheet.headed("Status"))
            # A status may go on, as in "No submission - Assignment is overdue by: 2 days".
            submitted = not simplified(status).startswith("nosubmission")
            submitted = submitted and bool(simplified(status + time))
            listings[number] = Listing(submitted, parse_time(time, zone) if submitted else None)
    return listings
