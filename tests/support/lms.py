"""Simulated students, and the files that each LMS would write about them."""

import csv
import io
import json
import random
import re
import unicodedata
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import openpyxl
import yaml

SYSTEMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope")
SUBMITTED = datetime(2026, 2, 3, 21, 14)
"""On the course's clock, except for Gradescope and nbgrader, which write it as UTC."""

_NAMES = [
    ("Adaeze", "Okafor"),
    ("José", "Núñez-O'Brien"),
    ("Mei", "Tanaka"),
    ("Mei", "Tanaka"),
    ("Mary-Jo", "van der Berg"),
    ("Дмитрий", "Иванов"),
    ("小龙", "李"),
    ("Bo", "Lindqvist"),
]


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    number: str
    """The student number, which is the id in every roster written here."""
    login: str
    serial: int

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.login}@example.edu"

    def participant(self, assignment=0):
        return 730_000 + 20_000 * assignment + self.serial


def simulated_class(size, seed=0):
    """The third and fourth students share a name, as do some others in a large class."""
    rng = random.Random(seed)
    people = []
    for serial in range(size):
        first, last = (
            _NAMES[serial]
            if serial < len(_NAMES)
            else (rng.choice(_NAMES)[0], rng.choice(_NAMES)[1] + "".join(rng.choices("aelns", k=2)))
        )
        letters = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", last.lower()))[:6] or "user"
        login = f"{letters}{'_' if serial % 4 == 0 else ''}{serial}"
        people.append(Person(first, last, f"{918_000 + serial:08}", login, serial))
    return people


def handout(variant="", answers=None, assignment="ps3", parts=("sites", "distance")):
    """A notebook shaped like a handout. `answers` replaces the code of the parts that it names."""

    def cell(id, kind, source):
        code = {"outputs": [], "execution_count": None} if kind == "code" else {}
        lines = source.splitlines(keepends=True)
        return {"cell_type": kind, "id": id, "metadata": {}, **code, "source": lines}

    stubs = {part: f"{part} = ..." for part in parts}
    stubs["jc"] = 'def jc(a: str, b: str) -> float:\n    """The distance.\n\n    """\n    ...'
    cells = [
        cell("title", "markdown", f"# {assignment}\nVariant {variant}"),
        cell(
            "setup", "code", f'import otter\nCHECKS = "{"QUJD" * 7000}"\ngrader = otter.Notebook()'
        ),
    ]
    for part, source in (stubs | (answers or {})).items():
        cells += [
            cell(f"{part}-prompt", "markdown", f"What is `{part}`?"),
            cell(f"{part}-answer", "code", source),
            cell(f"{part}-check", "code", f'grader.check("{part}")'),
        ]
    metadata = {"variant": variant, "assignment": assignment}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def gradebook_rows(system, people, title="ps3", points=20, assignment=0):
    """The system's export, which serves as roster and as gradebook. `system` may be "plain"."""
    if system == "plain":
        return [["id", "name", "email"], *([p.number, p.name, p.email] for p in people)]
    if system == "canvas":
        headings = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*headings, "Quiz (551202)", f"{title} (551203)", "Current Score"],
            [*[""] * 6, "Manual Posting", ""],
            ["    Points Possible", *[""] * 4, "5.00", f"{points:.2f}", "(read only)"],
            *(
                [
                    f"{p.last}, {p.first}",
                    str(48_000 + p.serial),
                    p.number,
                    p.login,
                    "BIO 301 A",
                    "4.50",
                    "",
                    "90.00",
                ]
                for p in people
            ),
            ["Student, Test", "99999", "", "5f0c1d7e" * 5, "BIO 301 A", "", "", ""],
        ]
    if system == "moodle":
        headings = ["Identifier", "Full name", "ID number", "Email address", "Status", "Grade"]
        return [
            [*headings, "Maximum Grade", "Last modified (grade)", "Feedback comments"],
            *(
                [
                    f"Participant {p.participant(assignment)}",
                    p.name,
                    p.number,
                    p.email,
                    "Submitted for grading",
                    "",
                    f"{points:.2f}",
                    "-",
                    'Said "hi",\nthen left',
                ]
                for p in people
            ),
        ]
    if system == "blackboard":
        column = f"{title} [Total Pts: {points} Score] |664201"
        return [
            ["Last Name", "First Name", "Username", "Student ID", "Availability", column],
            *([p.last, p.first, p.login, p.number, "Yes", "Needs Grading"] for p in people),
            ["Lee_PreviewUser", "Ann", "alee_previewuser", "", "Yes", ""],
        ]
    if system == "brightspace":
        column = f"{title} Points Grade <Numeric MaxPoints:{points} Weight:10>"
        return [
            [
                "OrgDefinedId",
                "Username",
                "Last Name",
                "First Name",
                column,
                "End-of-Line Indicator",
            ],
            *([f"#{p.number}", f"#{p.login}", p.last, p.first, "", "#"] for p in people),
            ["#", "#Demo.Student.6606", "ZZStudent", "ZZDemo", "", "#"],
        ]
    assert system == "gradescope"
    return [
        ["First Name", "Last Name", "SID", "Email", "Role"],
        ["Ann", "Lee", "", "alee@example.edu", "Instructor"],
        *([p.first, p.last, p.number, p.email, "Student"] for p in people),
        ["Tom", "Ash", "00700001", "tash@example.edu", "TA"],
    ]


def write_worksheet(path, people, times, *, blind=False, teams=None, points=20, assignment=0):
    """Moodle's grading worksheet in full. Those whose number is not in `times` have no submission.

    `teams` maps a student number to a group's name, and turns team mode on.
    """
    rows = []
    for person in people:
        time = times.get(person.number)
        rows.append(
            {
                "Identifier": f"Participant {person.participant(assignment)}",
                **({} if blind else {"Full name": person.name, "Email address": person.email}),
                "Status": "Submitted for grading" if time else "No submission",
                **({"Group": teams.get(person.number, "Default group")} if teams else {}),
                "Grade": "",
                "Maximum Grade": f"{points:.2f}",
                "Grade can be changed": "Yes",
                "Last modified (submission)": f"{time:%A, %d %B %Y, %I:%M %p}" if time else "-",
                "Last modified (grade)": "-",
                "Feedback comments": "",
            }
        )
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return path


def write_gradebook(path, system, people, **options):
    """CSV, or a workbook if the path ends in .xlsx. Options are those of `gradebook_rows`."""
    rows = gradebook_rows(system, people, **options)
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([cell or None for cell in row])
        book.save(path)
        return path
    encoding = "utf-8-sig" if system in ("moodle", "blackboard") else "utf-8"
    quoting = csv.QUOTE_ALL if system == "blackboard" else csv.QUOTE_MINIMAL
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, quoting=quoting).writerows(rows)
    return path


def read_scores(path, people, title="ps3"):
    """Student number to the number in a filled CSV gradebook, for those who have one."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        headings, *rows = csv.reader(file)
    (at,) = (i for i, text in enumerate(headings) if text == "Grade" or text.startswith(title))
    numbers = {person.number for person in people}
    return {
        number: float(row[at])
        for row in rows
        for number in numbers & {cell.removeprefix("#") for cell in row}
        if re.fullmatch(r"[\d.]+", row[at])
    }


class Dated(bytes):
    """A file's content, with the time that its entry in a zip gets."""

    def __new__(cls, data, at):
        dated = super().__new__(cls, data)
        dated.at = at
        return dated


def default_time(person):
    """Each person hands in a minute before the previous one, and nobody after `SUBMITTED`."""
    return SUBMITTED - timedelta(minutes=person.serial)


def download_entries(
    system, people, files, title="ps3", at=None, assignment=0, times=None, uploads=None, late=()
):
    """Path to content. `files` maps a student number to that student's files, by name.

    `system` may also be "nbgrader" or "folders". `times` and `uploads` map a student number to a
    time and to Canvas's file number, and `late` holds the numbers that Canvas calls late. `at` is
    one time for everyone else, which makes a Moodle download of several look zipped again.
    """
    entries, metadata = {}, {}
    for person in people:
        own = files.get(person.number)
        if not own:
            continue
        time = (times or {}).get(person.number) or at or default_time(person)
        upload = (uploads or {}).get(person.number, 9_900_000 + person.serial)
        squashed = re.sub(r"\W", "", (person.last + person.first).lower())
        squashed += "_LATE" if person.number in late else ""
        clock = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
        submission = f"submission_{310_000_000 + person.serial}"
        prefix = {
            "canvas": f"{squashed}_{48_000 + person.serial}_{upload}_",
            "moodle": f"{person.name}_{person.participant(assignment)}_assignsubmission_file/",
            "blackboard": f"{title}_{person.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}_",
            "brightspace": f"{204_000 + person.serial}-77310 - {person.name} - {clock}/",
            "gradescope": f"assignment_5512030_export/{submission}/",
            "nbgrader": f"submitted/{person.login}/{title}/",
            "folders": f"{person.number}/",
        }[system]
        entries |= {prefix + name: Dated(data, time) for name, data in own.items()}
        if system == "blackboard":
            listed = "".join(f"\tOriginal filename: {n}\n\tFilename: {prefix}{n}\n\n" for n in own)
            receipt = (
                f"Name: {person.name} ({person.login})\nAssignment: {title}\n\nFiles:\n{listed}"
            )
            entries[prefix[:-1] + ".txt"] = receipt.encode()
        if system == "nbgrader":
            entries[prefix + "timestamp.txt"] = f"{time:%Y-%m-%d %H:%M:%S.%f} UTC".encode()
        submitter = {":name": person.name, ":sid": person.number, ":email": person.email}
        metadata[submission] = {":submitters": [submitter], ":created_at": time.replace(tzinfo=UTC)}
    if system == "gradescope":
        text = yaml.safe_dump(metadata, allow_unicode=True)
        entries["assignment_5512030_export/submission_metadata.yml"] = text.encode()
    if system == "brightspace":
        entries["index.html"] = b"<html></html>"
    return entries


def zipped(entries):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in entries.items():
            entry = name
            if isinstance(data, Dated):
                entry = zipfile.ZipInfo(name, data.at.timetuple()[:6])
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, 1)
    return out.getvalue()


def write_entries(path, entries):
    """A zip if the path ends in .zip, else a folder."""
    if path.suffix == ".zip":
        path.write_bytes(zipped(entries))
        return path
    for name, data in entries.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


def write_download(path, system, people, files, **options):
    """Options are those of `download_entries`."""
    return write_entries(path, download_entries(system, people, files, **options))
