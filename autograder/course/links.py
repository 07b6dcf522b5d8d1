"""Let people into the web pages, by private links."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from biograde.autograder.course.folder import Course
from biograde.autograder.disk import replacing
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history, links, roster
from biograde.autograder.lms.directory import LOGIN
from biograde.autograder.student import Role, Student
from biograde.autograder.tables import csv_bytes

TOKEN_BYTES = 24
NO_STUDENTS = "The course has no students to make links for."
_MADE, _REVOKED = "made a link for", "revoked the link of"
_OUT_OF_DATE = "That form is out of date. Go back, reload and try again."


@dataclass(frozen=True)
class LinkForm:
    """A request for links that gives the same ones each time it is sent, though none is stored."""

    nonce: str
    """It is kept in the form alone, so the gradebook is not enough to work out a token."""
    version: int
    """The log's last entry when the form was made."""

    def __str__(self) -> str:
        return f"{self.nonce}-{self.version}"

    @classmethod
    def parse(cls, text: str) -> "LinkForm":
        if not (found := re.fullmatch(rf"([0-9a-f]{{{2 * TOKEN_BYTES}}})-([0-9]{{1,18}})", text)):
            raise InputError(_OUT_OF_DATE)
        return cls(found[1], int(found[2]))


class LinkCounts(NamedTuple):
    students: int
    without_link: int


def new_form(course: Course) -> LinkForm:
    return LinkForm(secrets.token_hex(TOKEN_BYTES), history.last_entry(course.book))


def with_link(course: Course, role: Role) -> set[str]:
    return links.holders(course.book, role)


def enrolled(course: Course, only: str | None = None) -> dict[str, Student]:
    return {student.id: student for student in roster.students(course.book, only=only)}


def active(course: Course, only: str | None = None) -> dict[str, Student]:
    """The students who have not been dropped."""
    return {id: student for id, student in enrolled(course, only).items() if not student.dropped}


def counts(course: Course) -> LinkCounts:
    students = active(course).keys()
    return LinkCounts(len(students), len(students - with_link(course, Role.STUDENT)))


def make_link(course: Course, who: str, role: Role, person: str, site: str) -> str:
    """Return a link that replaces the person's old one."""
    return make_links(course, who, role, [person], site)[person]


def make_links(
    course: Course, who: str, role: Role, people: Sequence[str], site: str
) -> dict[str, str]:
    """Replace all these people's links, or none."""
    with course.book.transaction():
        form = new_form(course)
        return {person: _issue(course, who, form, role, person, site) for person in people}


def revoke_link(course: Course, who: str, role: Role, person: str) -> None:
    with course.book.transaction():
        links.revoke(course.book, role, person)
        history.log(course.book, who, "", "", _log_text(_REVOKED, role, person))


def write_mail_merge(
    course: Course, who: str, named: Sequence[Student], site: str, out: Path
) -> Sequence[Student]:
    """Write new links for these students, or else for all who have none, and return who that was.

    Unless the table can be written, no link changes.
    """
    with course.book.transaction():
        form = new_form(course)
        students = named or _mail_merge_students(course, form)
        table = _mail_merge(course, who, form, students, site)
        if out.exists():
            raise InputError(f"{out}: it exists, and may hold the only copy of some links.")
        with replacing(out, mode=0o600) as file:
            file.write(table)
    return students


def mail_merge_by_form(course: Course, who: str, form: LinkForm, site: str) -> bytes:
    with course.book.transaction():
        return _mail_merge(course, who, form, _mail_merge_students(course, form), site)


def make_by_form(course: Course, who: str, form: LinkForm, student: str, site: str) -> str:
    with course.book.transaction():
        if not _is_live(course, form, Role.STUDENT, student):
            _refuse_if_changed(course, form, student)
        return _issue(course, who, form, Role.STUDENT, student, site)


def revoke_by_form(course: Course, who: str, form: LinkForm, student: str) -> None:
    with course.book.transaction():
        if student in with_link(course, Role.STUDENT):
            _refuse_if_changed(course, form, student)
            revoke_link(course, who, Role.STUDENT, student)


def _token(course: Course, form: LinkForm, role: Role, person: str) -> str:
    return course.secret_for("link", str(form), role.value, person)[:TOKEN_BYTES].hex()


def _is_live(course: Course, form: LinkForm, role: Role, person: str) -> bool:
    """Whether the person's present link is the one that this form makes."""
    return links.holder(course.book, _token(course, form, role, person)) is not None


def _issue(course: Course, who: str, form: LinkForm, role: Role, person: str, site: str) -> str:
    """The token follows a `#`, so browsers leave it out of requests, and thus out of logs."""
    if role is Role.STUDENT and not active(course, person):
        raise InputError(f"{person} was dropped, and gets no link until they are brought back.")
    token = _token(course, form, role, person)
    if not _is_live(course, form, role, person):
        links.set_token(course.book, role, person, token)
        history.log(course.book, who, "", "", _log_text(_MADE, role, person))
    return f"{site.rstrip('/')}/in#{token}"


def _log_text(action: str, role: Role, person: str) -> str:
    return f"{action} {role} {person}"


def _changes_since(course: Course, form: LinkForm) -> dict[str, history.Entry]:
    """By student, the latest change to their link. Only the log remembers a revoked one."""
    entries = history.entries_after(course.book, form.version)
    if history.last_entry(course.book) != form.version + len(entries):
        # A restored backup leaves a gap in the log, which may hide such a change.
        raise InputError(_OUT_OF_DATE)
    prefixes = [_log_text(action, Role.STUDENT, "") for action in (_MADE, _REVOKED)]
    return {
        entry.what.removeprefix(prefix): entry
        for entry in entries
        for prefix in prefixes
        if entry.what.startswith(prefix)
    }


def _describe(course: Course, change: history.Entry) -> str:
    return f"Since that page was opened, {change.who} {change.what}, at {course.clock(change.at)}."


def _refuse_if_changed(course: Course, form: LinkForm, student: str) -> None:
    if change := _changes_since(course, form).get(student):
        raise InputError(
            f"{_describe(course, change)} Nothing was changed now. "
            "To change the link again, open the student's page afresh."
        )


def _mail_merge_students(course: Course, form: LinkForm) -> list[Student]:
    """Those whose link this form made, and those who have had none since before the form."""
    if not (students := active(course)):
        raise InputError(NO_STUDENTS)
    changes = _changes_since(course, form)
    taken = with_link(course, Role.STUDENT) | changes.keys()
    if chosen := [
        student
        for id, student in students.items()
        if id not in taken or _is_live(course, form, Role.STUDENT, id)
    ]:
        return chosen
    if changes:
        latest = max(changes.values(), key=lambda change: change.number)
        raise InputError(
            f"{_describe(course, latest)} No link is left for that page to make. "
            "Reload it to see whether anyone lacks one."
        )
    raise InputError(
        "Every student has a link. To replace some, give `biograde links` their ids or --all."
    )


def _mail_merge(
    course: Course, who: str, form: LinkForm, students: Sequence[Student], site: str
) -> bytes:
    """The login is there because a Canvas roster has no e-mail addresses."""
    rows = [["id", "name", "email", "link", "login"]]
    for each in students:
        link = _issue(course, who, form, Role.STUDENT, each.id, site)
        rows.append([each.id, each.name, each.email, link, each.identifiers.get(LOGIN, "")])
    return csv_bytes(rows)
