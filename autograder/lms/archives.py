"""A zip of one file or more a student, named as an LMS's upload wants them."""

import re
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from biograde.autograder.disk import replacing
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.lms.directory import LOGIN, PARTICIPANT
from biograde.autograder.student import Student


@dataclass(frozen=True)
class FeedbackFile:
    student: Student
    lms_key: str
    """From the student's attempt. Empty if they have none, or it came from elsewhere."""
    filename: str
    content: bytes
    by_roster: bool = True
    """False if only `lms_key` may place it, and never the roster's number or login."""


def _canvas(key: str, student: Student, by_roster: bool) -> str | None:
    return f"{key}_" if re.search(r"_\d+_\d+$|anon_\w+_\d+$", key) else None


def _moodle(key: str, student: Student, by_roster: bool) -> str | None:
    if not key and by_roster and PARTICIPANT in student.identifiers:
        key = f"{_flat(student.name)}_{student.identifiers[PARTICIPANT]}"
    if not (found := re.fullmatch(r"(.*)_(\d+)", key)):  # The default group has no number.
        return None
    # Moodle splits at underscores, and skips what begins with a dot or a tilde.
    name = found[1].replace("_", " ").lstrip(".~ ") or "Participant"
    # Versions before 4.1 need the last underscore, and later ones accept it.
    return f"{name}_{found[2]}_assignsubmission_file_/"


def _blackboard(key: str, student: Student, by_roster: bool) -> str | None:
    if not key and by_roster:
        key = _flat(student.identifiers.get(LOGIN, student.id))
    return f"{key}_" if key else None


def _brightspace(key: str, student: Student, by_roster: bool) -> str | None:
    return f"{key} - " if re.match(r"\d+-\d+ - ", key) else None


def _gradescope(key: str, student: Student, by_roster: bool) -> str | None:
    """Gradescope takes no upload, so this folder is for staff and reaches no account."""
    return f"{student.id}/"


_PREFIXES: dict[str, Callable[[str, Student, bool], str | None]] = {
    "canvas": _canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
    "gradescope": _gradescope,
}
LMS_NAMES = tuple(_PREFIXES)


def write_feedback_zip(out: Path, lms: str, entries: Iterable[FeedbackFile]) -> list[Student]:
    """Return those who were left out, because the LMS could not tell whose their file is."""
    if lms not in _PREFIXES:
        raise InputError(unknown("LMS", lms, LMS_NAMES))
    left_out = {}
    owners: dict[str, str] = {}
    with replacing(out) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries:
            student = entry.student
            prefix = _PREFIXES[lms](_flat(entry.lms_key), student, entry.by_roster)
            if prefix is None or owners.setdefault(prefix, student.id) != student.id:
                left_out[student.id] = student
            else:
                archive.writestr(prefix + _flat(entry.filename), entry.content)
    return list(left_out.values())


def _flat(name: str) -> str:
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name)
