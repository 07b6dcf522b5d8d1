"""What students were given: each release of an assignment, and its variants."""

from msgspec import Raw, Struct, json

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.problems.restrictions import Restrictions
from biograde.autograder.problems.suite import Inputs


class Release(Struct, frozen=True):
    original: bool
    round: int = 0
    """How many times the data was drawn anew."""
    sources: dict[str, str] = {}
    """For each problem, a digest of the settings that its data was drawn with."""
    inputs: dict[str, Inputs] = {}
    parts: dict[str, dict[str, float]] = {}
    """Each built-in problem's parts and their points at the time, which an upgrade may change."""
    restrictions: dict[str, dict[str, Restrictions]] = {}
    """Likewise the limits and barred routines that each problem's prompts stated."""
    stated: dict[str, str] = {}
    """For each problem, a digest of the settings that the instructor chose. 0.1.0 kept none."""
    editions: dict[str, str] = {}
    """For each own problem, a digest of its code and words at the last release."""


class Variant(Struct, frozen=True):
    code: str
    data: dict[str, Raw]
    """Each problem's packed record, as JSON."""


def names(book: Gradebook) -> list[str]:
    return [name for (name,) in book.run("SELECT assignment FROM release ORDER BY 1")]


def release_of(book: Gradebook, assignment: str) -> Release | None:
    body = book.value("SELECT body FROM release WHERE assignment = ?", assignment)
    return None if body is None else book.decode(body, Release)


def save_release(book: Gradebook, assignment: str, release: Release) -> None:
    query = "INSERT INTO release VALUES (?1, ?2) ON CONFLICT DO UPDATE SET body = ?2"
    book.run(query, assignment, json.encode(release))


def variant(book: Gradebook, code: str) -> Variant:
    data = book.value("SELECT data FROM variant WHERE code = ?", code)
    return Variant(code, book.decode(data, dict[str, Raw]))


def save_variant(
    book: Gradebook, assignment: str, student: str, variant: Variant, key_numbers: dict[str, str]
) -> None:
    """The numbers are added to those that the student's other problems have."""
    book.run(
        "INSERT INTO variant VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (assignment, student)"
        " DO UPDATE SET code = ?3, key_numbers = json_patch(key_numbers, ?4), data = ?5",
        assignment,
        student,
        variant.code,
        json.encode(key_numbers).decode(),
        json.encode(variant.data),
    )


def codes(book: Gradebook, assignment: str, only: str | None = None) -> dict[str, str]:
    """Student id to the code of their variant."""
    query, whose = "SELECT student, code FROM variant WHERE assignment = ?", [only] * bool(only)
    return dict(book.run(query + " AND student = ?" * len(whose), assignment, *whose))


def assignment_of(book: Gradebook, code: str) -> str | None:
    name: str | None = book.value("SELECT assignment FROM variant WHERE code = ?", code)
    return name


def key_numbers(book: Gradebook, assignment: str) -> dict[str, dict[str, str]]:
    """By student, then by part."""
    rows = book.run("SELECT student, key_numbers FROM variant WHERE assignment = ?", assignment)
    return {student: book.decode(numbers, dict[str, str]) for student, numbers in rows}


def is_held(book: Gradebook, packed: bytes) -> bool:
    """Whether any student has this data, in any assignment."""
    return bool(book.value("SELECT 1 FROM variant WHERE instr(data, ?) LIMIT 1", packed))
