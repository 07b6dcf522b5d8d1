"""Putting scores into the LMS's own gradebook file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from biograde.autograder.errors import InputError
from biograde.autograder.lms.columns import find_column
from biograde.autograder.lms.directory import CANVAS, PARTICIPANT, Directory
from biograde.autograder.lms.sheet import Person, Sheet, read_sheet
from biograde.autograder.student import Student
from biograde.autograder.tables import copy_columns

_EXCUSED = ("ex", "excused", "exempt", "exempted", "n/a")
_NEEDED_BY_IMPORTS = ("Last modified (grade)", "End-of-Line Indicator")
"""Moodle and Brightspace refuse a file without theirs."""


@dataclass(frozen=True)
class Filled:
    column: str
    points: float
    """What the written scores are out of."""
    system: str
    """It is "canvas" for Canvas's gradebook, "moodle" for a grading worksheet, else empty."""
    filled: int
    excused: Sequence[str]
    """Ids of the students whose excused mark was kept."""
    unmatched_rows: Sequence[str]
    """Such as `row 7 (Bo Lindqvist)`."""
    without_row: Sequence[str]
    """Ids of the students who have a score and no row."""


def fill_gradebook(
    source: Path,
    out: Path,
    *,
    names: Sequence[str],
    column: str | None,
    roster: Sequence[Student],
    scores: Mapping[str, float],
    maximum: float,
    out_of: float | None = None,
    participants: Mapping[str, str] = {},
) -> Filled:
    """Write `out` with the columns of `source` that say who is who, and the assignment's filled.

    An LMS imports every column, so any other would put old grades or comments over newer ones.
    `participants` maps the numbers in this assignment's Moodle downloads to student ids.
    """
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out}: this is the gradebook file itself. Give the copy another name.")
    if (source.suffix.lower() == ".xlsx") != (out.suffix.lower() == ".xlsx") and out.suffix:
        raise InputError(f"{out}: the copy keeps the format of {source}, so give it that suffix.")
    sheet = read_sheet(source)
    target = find_column(sheet, names, column, out_of)
    # In team mode a download's numbers are those of groups, and not of the worksheet's rows.
    students = _students(sheet, Directory(roster), {} if sheet.in_team_mode else participants)
    if not students:
        raise InputError(f"{source}: {_why_nobody(sheet)}")
    scale = target.points / maximum if target.points and maximum else 1

    values: dict[int, str | Decimal] = {}
    if target.index >= len(sheet.headings):
        values = {person.row: "" for person in sheet.people}
        values[sheet.header] = target.heading
    excused, filled = [], set()
    for row, student in students.items():
        if sheet.cell(row, target.index).casefold() in _EXCUSED:
            excused.append(student)
        elif student in scores:
            values[row] = Decimal(f"{scores[student] * scale:.2f}")
            filled.add(student)
    kept = sorted({*_identity_columns(sheet), *sheet.headed(*_NEEDED_BY_IMPORTS), target.index})
    copy_columns(source, out, kept, header=sheet.header, changed=target.index, values=values)
    return Filled(
        column=target.heading,
        points=target.points or maximum,
        system=_system(sheet),
        filled=len(filled),
        excused=excused,
        unmatched_rows=[_label(person) for person in sheet.people if person.row not in students],
        without_row=sorted(scores.keys() - students.values()),
    )


def _system(sheet: Sheet) -> str:
    if CANVAS in sheet.columns:
        return "canvas"
    return "moodle" if PARTICIPANT in sheet.columns else ""


def _identity_columns(sheet: Sheet) -> list[int]:
    columns = list(sheet.columns.values())
    if CANVAS not in sheet.columns:
        return columns
    sections = sheet.headed("Section")
    if sections and sheet.columns[CANVAS] < sections[0]:
        # What follows Section is a course's own, even if it is headed Email or Role.
        columns = [at for at in columns if at < sections[0]]
    return [*columns, *sections[:1], *sheet.headed("Root Account")]


def _why_nobody(sheet: Sheet) -> str:
    if PARTICIPANT not in sheet.columns or any(person.name for person in sheet.people):
        return "none of its rows is a student on the roster."
    if sheet.in_team_mode:
        return "it is anonymous and in team mode. Reveal the identities, and download it again."
    return "it is anonymous, and none of its numbers is known. Collect its download first."


def _students(
    sheet: Sheet, directory: Directory, participants: Mapping[str, str]
) -> dict[int, str]:
    """Row to student id. A name is enough only if it fits one student and no other row does."""
    sure, by_name = {}, {}
    numbered = set(participants.values())
    for person in sheet.people:
        found = directory.identified(person.identifiers, person.name)
        if len(found) == 1:
            sure[person.row] = min(found)
        elif not found:
            number = person.identifiers.get(PARTICIPANT, "")
            sender = {participants[number]} if number in participants else set()
            if person.name:
                found = directory.namesakes(person.identifiers, person.name)
                found = found & sender or found - numbered
            else:  # Blind marking leaves only the number.
                found = sender & directory.students.keys() or directory.holding(PARTICIPANT, number)
            if len(found) == 1:
                by_name[person.row] = min(found)
    claims = Counter([*sure.values(), *by_name.values()])
    return sure | {row: student for row, student in by_name.items() if claims[student] == 1}


def _label(person: Person) -> str:
    return f"row {person.row + 1} ({person.name or next(iter(person.identifiers.values()))})"
