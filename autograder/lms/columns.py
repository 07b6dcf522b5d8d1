"""Finding an assignment's column in a gradebook file, and what it is out of."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from biograde.autograder.errors import InputError, unknown
from biograde.autograder.lms.directory import CANVAS, PARTICIPANT
from biograde.autograder.lms.sheet import Sheet, simplified
from biograde.autograder.tables import parse_number

_CANVAS = re.compile(r"(?P<title>.*) \(\d+\)")
_BLACKBOARD = re.compile(
    r"(?i)(?P<title>.*) \[[^\[:]*: (?:up to )?(?P<points>[\d.,]+) ?(?P<display>[^\]]*)\] ?\|\d+"
)
_BRIGHTSPACE = re.compile(
    r"(?i)(?P<title>.*) Points Grade(?: <\w+ MaxPoints:(?P<points>[\d.,]+).*)?"
)
_MOODLE_EXPORT = re.compile(r"(?:[^:]+: )?(?P<title>.*) \(Real\)")
_STRUCTURAL = ("section", "sections", "group", "groups")


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    points: float | None
    """What it is out of. None for a new column, if nobody said."""


def find_column(
    sheet: Sheet, names: Sequence[str], chosen: str | None, out_of: float | None
) -> Column:
    """The column with the `chosen` heading or title, else the one titled with one of `names`.

    A roster, which has no columns for grades, gets a new column, whose index is past the last.
    """
    if out_of is not None and not 0 < out_of < math.inf:
        raise InputError(f"A column cannot be out of {out_of:g}. Give a number above 0 (--out-of).")
    headings = {
        index: heading
        for index, heading in enumerate(sheet.headings)
        if heading and index not in sheet.columns.values() and heading.lower() not in _STRUCTURAL
    }
    # These files are for one assignment, and do not name it.
    single = PARTICIPANT in sheet.columns or _maximum_columns(sheet, "")
    own = ["Grade", "Total Score"] if single else []
    wanted = {_key(name) for name in ([chosen] if chosen else own or names)}
    found = [index for index, heading in headings.items() if heading == chosen] or [
        index for index, heading in headings.items() if {_key(heading), _title(heading)} & wanted
    ]
    bare = not headings and not sheet.columns.keys() & {CANVAS, PARTICIPANT}
    if not found and (bare or "role" in sheet.columns):
        return Column(max(map(len, sheet.rows[sheet.header :])), chosen or names[0], out_of)
    if not found and chosen:
        raise InputError(f"{sheet.path}: {unknown('column', chosen, headings.values())}")
    if len(found) != 1:
        listed = ", ".join(repr(headings[index]) for index in (found or list(headings))[:20])
        raise InputError(
            f"{sheet.path}: {'several columns are' if found else 'no column is'} called "
            f"{' or '.join(map(repr, [chosen] if chosen else names))}. "
            "Create the assignment in the LMS and download the file again, or name the column "
            f"(--column). It has: {listed or 'no column for grades'}."
        )
    heading = headings[found[0]]
    return Column(found[0], heading, _points(sheet, found[0], heading, out_of))


def _key(title: str) -> str:
    """Without case, spaces and punctuation, except that 1.1 is not 11."""
    return simplified(re.sub(r"(?<=\d)[\W_]+(?=\d)", "x", title))


def _title(heading: str) -> str:
    for pattern in (_BLACKBOARD, _BRIGHTSPACE, _CANVAS, _MOODLE_EXPORT):
        if found := pattern.fullmatch(heading[:500]):
            return _key(found["title"])
    return _key(heading)


def _maximum_columns(sheet: Sheet, heading: str) -> list[int]:
    return sheet.headed(f"{heading} - Max Points", "Maximum Grade")


def _points(sheet: Sheet, index: int, heading: str, out_of: float | None) -> float:
    where = f"{sheet.path}, column {heading!r}"
    if PARTICIPANT in sheet.columns and sheet.headed("Scale"):
        raise InputError(
            f"{where}: it takes a scale. Give the assignment points, and download the file again."
        )
    stated = _stated_points(where, sheet, index, heading) - {""}
    if not stated:
        if out_of is None:
            raise InputError(
                f"{where}: the file does not give its points. Say what it is out of (--out-of)."
            )
        return out_of
    shown = ", ".join(sorted(stated)[:5])
    readings = set.intersection(*map(_readings, stated))
    if not readings:
        raise InputError(
            f"{where}: cannot tell how many points it is out of; the file says {shown}. "
            "Give the assignment points in the LMS, and download the file again."
        )
    if out_of is None and len(readings) > 1:
        raise InputError(
            f"{where}: cannot tell how many points {shown} is. Say what it is out of (--out-of)."
        )
    if out_of is not None and out_of not in readings:
        raise InputError(
            f"{where}: the file says that it is out of {shown}, not {out_of:g}. "
            "Leave that figure out (--out-of), or change the points in the LMS."
        )
    return out_of or min(readings)


def _stated_points(where: str, sheet: Sheet, index: int, heading: str) -> set[str]:
    if found := _BLACKBOARD.fullmatch(heading) or _BRIGHTSPACE.fullmatch(heading):
        if re.match("(?i)Percentage|Letter|Text|Complete", found.groupdict().get("display", "")):
            raise InputError(f"{where}: set its primary display to Score, and download it again.")
        return {found["points"] or ""}
    if CANVAS in sheet.columns:
        below = range(sheet.header + 1, sheet.people[0].row if sheet.people else len(sheet.rows))
        return {text for row in below if (text := sheet.cell(row, index))[:1].isdigit()}
    columns = _maximum_columns(sheet, heading) or _maximum_columns(sheet, "")
    return {sheet.cell(person.row, at) for at in columns for person in sheet.people}


def _readings(text: str) -> set[float]:
    """The positive numbers that the text could mean. 1,000 could be one or a thousand."""
    try:
        number = parse_number(text)
    except ValueError:
        return set()
    if re.fullmatch(r"[1-9],\d00", text):
        return {number, round(number * 1000)}
    return {number} if number > 0 else set()
