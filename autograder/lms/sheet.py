"""A table with one row a person: a roster, or a gradebook file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from biograde.autograder.errors import InputError
from biograde.autograder.lms.directory import CANVAS, EMAIL, ID, LOGIN, NUMBER, PARTICIPANT
from biograde.autograder.tables import read_rows

MAX_PEOPLE = 100_000

_HEADINGS = {
    ID: "id",
    EMAIL: "email emailaddress mail",
    NUMBER: "sisuserid idnumber studentid studentnumber studentno orgdefinedid sid",
    LOGIN: "sisloginid loginid login username userid netid",
    "integration_id": "integrationid",
    PARTICIPANT: "identifier",
    "name": "name fullname student studentname",
    "first": "firstname givenname",
    "last": "lastname surname familyname",
    "role": "role roles",
}
_MEANING = {heading: kind for kind, headings in _HEADINGS.items() for heading in headings.split()}
_PERSONAL = {"name", "first", "last", "role"}
_STAFF = re.compile(
    r"\b(instructor|teacher|ta|assistant|reader|grader|marker|tutor|lecturer|professor|staff"
    r"|manager|designer|builder|observer|administrator)s?\b",
    re.IGNORECASE,
)
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}|.*_previewuser|(zz)?demo[._]?student.*", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    row: int
    """Counting from 0."""
    name: str
    identifiers: Mapping[str, str]


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: Sequence[Sequence[str]]
    header: int
    columns: Mapping[str, int]
    """Where the names, the role and each kind of identifier stand."""
    people: Sequence[Person]
    """Without staff and test students."""

    @property
    def headings(self) -> list[str]:
        return [heading.strip() for heading in self.rows[self.header]]

    @property
    def in_team_mode(self) -> bool:
        """Moodle's grading worksheet has this column only if students hand in as teams."""
        return PARTICIPANT in self.columns and bool(self.headed("Group"))

    def headed(self, *headings: str) -> list[int]:
        """The columns with any of these headings, whatever their case and punctuation."""
        wanted = set(map(simplified, headings))
        return [at for at, heading in enumerate(self.headings) if simplified(heading) in wanted]

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column].strip() if column < len(self.rows[row]) else ""


def simplified(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def read_sheet(path: Path) -> Sheet:
    rows = read_rows(path)
    filled = [index for index, row in enumerate(rows) if any(map(simplified, row))]
    if len(filled) > MAX_PEOPLE:
        raise InputError(f"{path}: more than {MAX_PEOPLE:,} rows.")
    header = max(filled[:30], key=lambda index: len(_columns(rows[index])), default=None)
    if header is None or not (columns := _columns(rows[header])).keys() - _PERSONAL:
        raise InputError(
            f"{path}: no column identifies the students. Expected the headings id, name and "
            "email, or an LMS's export with English headings, on the sheet that is in front."
        )
    people = []
    for index in filled[filled.index(header) + 1 :]:
        row = rows[index]
        cells = {kind: row[at].strip() for kind, at in columns.items() if at < len(row)}
        person = _person(path, index, cells)
        if row != rows[header] and _is_student(person, cells.get("role", ""), CANVAS in columns):
            people.append(person)
    return Sheet(path, rows, header, columns, people)


def _columns(row: Sequence[str]) -> dict[str, int]:
    headings = [simplified(heading) for heading in row]
    columns: dict[str, int] = {}
    for at, heading in enumerate(headings):
        if heading in _MEANING:
            columns.setdefault(_MEANING[heading], at)
    canvas = {"sisloginid", "sisuserid"} & {*headings} or {"student", "section"} <= {*headings}
    if canvas and ID in columns:
        columns[CANVAS] = columns.pop(ID)
    return columns


def _person(path: Path, row: int, cells: Mapping[str, str]) -> Person:
    name = cells.get("name") or f"{cells.get('first', '')} {cells.get('last', '')}"
    if CANVAS in cells and name.count(",") == 1:
        name = " ".join(reversed(name.split(",")))
    identifiers = {}
    for kind, text in cells.items():
        # Brightspace and spreadsheets mark identifiers as text in these ways.
        value = text[2:-1] if re.fullmatch('=".*"', text) else text.lstrip("'")
        if kind != ID:  # pandas saves whole numbers with a point
            value = re.sub(r"^(\d+)\.0$", r"\1", value.removeprefix("#"))
        if kind == PARTICIPANT:
            value = "".join(re.findall(r"\d", value))
        if kind in _PERSONAL or value in ("", "-") or (kind == EMAIL and "@" not in value):
            continue
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", value, re.IGNORECASE):
            raise InputError(
                f"{path}, row {row + 1}: a spreadsheet has rounded the identifier {value!r}. "
                "Use the file as it was downloaded."
            )
        identifiers[kind] = value
    return Person(row, " ".join(name.split()), identifiers)


def _is_student(person: Person, role: str, canvas: bool) -> bool:
    if not person.identifiers:  # Canvas has rows for the points and for the posting policy
        return bool(person.name) and not canvas
    if _STAFF.search(role) and not re.search(r"\bstudent\s*(,|$)", role, re.IGNORECASE):
        return False
    if canvas and person.name == "Test Student" and NUMBER not in person.identifiers:
        return False
    login = person.identifiers.get(LOGIN, "")
    return not _TEST_LOGIN.fullmatch(login) and person.name != "ZZDemo ZZStudent"
