"""Reading a roster, and telling its newcomers from those already known."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from biograde.autograder.errors import InputError
from biograde.autograder.lms.directory import (
    CANVAS,
    EMAIL,
    ID,
    LOGIN,
    NUMBER,
    PARTICIPANT,
    Directory,
    folded,
    identifiers_of,
    name_words,
)
from biograde.autograder.lms.sheet import Person, read_sheet
from biograde.autograder.student import Student

_ID_FORMS = {NUMBER: "{}", LOGIN: "{}", EMAIL: "{}", CANVAS: "canvas-{}", PARTICIPANT: "moodle-{}"}
"""What becomes the id of a student in an LMS's export, in order of preference."""
_PROFILE_FIELDS = ("Department", "Institution", "Phone", "Mobile phone", "City/town", "Country")
_UNSAFE = re.compile(r'[<>:"/\\|?*]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)


def read_roster(path: Path) -> list[Student]:
    """The students of a plain `id,name,email` roster, or of an LMS's export."""
    sheet = read_sheet(path)
    students = []
    first_row: dict[tuple[str, str], int] = {}
    for person in sheet.people:
        where = f"{path}, row {person.row + 1}"
        id = _id(where, person, plain=ID in sheet.columns)
        identifiers = {k: v for k, v in person.identifiers.items() if k not in (ID, EMAIL)}
        for kind, value in {ID: id, **identifiers}.items():
            first = first_row.setdefault((kind, folded(value)), person.row)
            if first != person.row:
                what = kind.replace("_", " ")
                raise InputError(f"{where}: the {what} {value!r} is also in row {first + 1}.")
        if sheet.in_team_mode:  # In a feedback zip, Moodle would read the number as a group's id.
            identifiers.pop(PARTICIPANT, None)
        email = person.identifiers.get(EMAIL, "")
        students.append(Student(id, person.name or id, email, identifiers))
    if not students:
        raise InputError(f"{path}: there are no students below the headings.")
    return students


def lists_staff_too(path: Path) -> bool:
    """Whether this is like Moodle's participants list, which holds teachers and gives no roles."""
    sheet = read_sheet(path)
    if sheet.columns.keys() & {"role", ID, CANVAS, PARTICIPANT}:
        return False
    described = {*sheet.columns.values(), *sheet.headed(*_PROFILE_FIELDS)}
    only_profile = all(at in described for at, heading in enumerate(sheet.headings) if heading)
    moodle_like = {"first", "last"} <= sheet.columns.keys() and sheet.headed("Email address")
    return bool(sheet.headed("Groups") or (moodle_like and only_profile))


def merge(
    known: Sequence[Student], new: Sequence[Student], *, rename: bool = False
) -> list[Student]:
    """Each of `new` as they should now be stored. Someone already known keeps their id.

    A Moodle participant number is kept only if `new` gives it, as it belongs to one assignment.
    A row that would make one person of two is refused. `rename` lets an id pass to a new name.
    """
    directory = Directory(known)
    emails = Counter(folded(student.email) for student in new)
    taken = {folded(student.id) for student in known}
    merged: dict[str, Student] = {}
    for student in new:
        old = _recognise(directory, student, own_email=emails[folded(student.email)] == 1)
        if old is None:
            id = student.id
            while folded(id) in taken:  # made from a participant number that was another's
                id += "-2"
            taken.add(folded(id))
            old = Student(id, student.name)
        elif not _names_agree(directory, old, student):
            _check_new_name(old, student, rename=rename)
        if old.id in merged:
            raise InputError(
                f"The roster has two rows for the student {old.id!r}: "
                f"{merged[old.id].name} and {student.name} ({student.id})."
            )
        kept = {kind: value for kind, value in old.identifiers.items() if kind != PARTICIPANT}
        name = old.name if student.name == student.id else student.name
        email = student.email or old.email
        merged[old.id] = Student(old.id, name, email, kept | student.identifiers, old.dropped)
    return list(merged.values())


def _id(where: str, person: Person, *, plain: bool) -> str:
    given = person.identifiers
    if not plain and not person.name and given.keys() == {PARTICIPANT}:
        raise InputError(f"{where}: this worksheet is anonymous. Use the list of participants.")
    forms = {ID: "{}"} if plain else _ID_FORMS
    choices = [form.format(given[kind]) for kind, form in forms.items() if kind in given]
    if not choices:
        raise InputError(f"{where}: {person.name or 'this student'} has no id.")
    for id in choices:
        if id.isprintable() and len(id.encode()) <= 100 and not _UNSAFE.search(id):
            return id
    raise InputError(
        f"{where}: the id {choices[0][:110]!r} cannot be a folder's name. "
        "Use up to 100 letters, digits, hyphens and underscores."
    )


def _names_agree(directory: Directory, old: Student, new: Student) -> bool:
    """Order, accents and a middle name make no difference, and nor does a missing name."""
    if old.name == old.id or new.name == new.id or old.id in directory.named(new.name):
        return True
    fewer, more = sorted((set(name_words(s.name)) for s in (old, new)), key=len)
    return fewer == more or (len(fewer) > 1 and fewer < more)


def _check_new_name(old: Student, new: Student, *, rename: bool) -> None:
    """Refuse a row that was recognised as `old`, has another name, and may be someone else."""
    row, known = f"The roster's {_described(new)}", f"the known student {_described(old)}"
    if new.id != old.id:
        if folded(new.id) == folded(old.id):
            clash, remedy = "has, but for its case, the id", "give the newcomer another id"
        else:
            clash, remedy = "has the e-mail address or an identifier", "correct that row"
        raise InputError(
            f"{row} {clash} of {known}. If they are two people, {remedy}. If they are one, first "
            f"release with a roster that gives the id {old.id} the new name (--rename)."
        )
    addresses = {folded(student.email) for student in (old, new)}
    if "" in addresses:
        doubtful = set(name_words(old.name)).isdisjoint(name_words(new.name))
    else:
        doubtful = len(addresses) > 1
    if doubtful and not rename:
        raise InputError(
            f"{row} has the id of {known}, and would take their work and marks. If they are two "
            "people, give the newcomer another id. If they are one, allow the renaming (--rename)."
        )


def _described(student: Student) -> str:
    details = dict.fromkeys(filter(None, (student.id, student.email)))
    return f"{student.name} ({', '.join(details)})"


def _recognise(directory: Directory, student: Student, *, own_email: bool) -> Student | None:
    identifiers = identifiers_of(student)
    if re.fullmatch(_ID_FORMS[PARTICIPANT].format(r"\d+"), student.id) and not student.email:
        found = directory.named(student.name)  # the worksheet gives nothing else that lasts
    elif not (found := directory.holding(ID, student.id)):
        if not own_email:
            identifiers.pop(EMAIL, None)
        if student.id in student.identifiers.values():  # it is looked up under its own kind
            del identifiers[ID]
        found = directory.identified(identifiers, student.name)
    if len(found) > 1:
        found = found & directory.holding(PARTICIPANT, identifiers.get(PARTICIPANT, "")) or found
    if len(found) > 1:
        raise InputError(
            f"The roster's {student.name} ({student.id}) could be any of the known students "
            f"{', '.join(sorted(found))}. Use a roster whose ids or e-mail addresses tell which."
        )
    return directory.students[min(found)] if found else None
