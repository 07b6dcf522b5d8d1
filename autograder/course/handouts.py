"""Write each student's notebook, and pack them for an LMS."""

import io
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.scores import Scores
from biograde.autograder.disk import write_atomically
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import releases
from biograde.autograder.gradebook.releases import Variant
from biograde.autograder.lms.archives import FeedbackFile, write_feedback_zip
from biograde.autograder.marking.handout import handout
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.notebook import writing
from biograde.autograder.parallel import in_batches
from biograde.autograder.problems.bank import authors_errors
from biograde.autograder.reports.pickup import pickup_page
from biograde.autograder.student import Student


def _notebook(assignment: Assignment, problem_set: ProblemSet) -> writing.Json:
    about = assignment.name, assignment.title, assignment.settings.intro
    return writing.notebook(handout(problem_set, *about, assignment.settings.limits))


def _files(assignment: Assignment, problem_set: ProblemSet) -> dict[str, bytes]:
    notebook = {f"{assignment.name}.ipynb": writing.encode(_notebook(assignment, problem_set))}
    return notebook | {name: read() for name, read in problem_set.files().items()}


def handout_files(assignment: Assignment, student: str) -> dict[str, bytes]:
    """The notebook and files that this student was given, whoever's data they are marked on."""
    return _files(assignment, assignment.given_to(student))


def handout_download(assignment: Assignment, student: str) -> tuple[str, bytes]:
    """One file, with its name: the notebook, or a zip of it and its files."""
    files = handout_files(assignment, student)
    if len(files) == 1:
        return files.popitem()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(f"{assignment.name}/{name}", content)
    return f"{assignment.name}.zip", buffer.getvalue()


def handout_path(assignment: Assignment, student: str) -> Path:
    return assignment.folder("handouts") / student / f"{assignment.name}.ipynb"


def require_handout(assignment: Assignment) -> None:
    """Build one student's notebook, so that a release fails while it can still be undone."""
    variant = releases.variant(assignment.book, next(iter(assignment.codes.values())))
    whole = assignment.problem_set_of(variant)
    for section, problem in zip(assignment.file.sections, whole.problems, strict=True):
        with authors_errors(section):
            _notebook(assignment, ProblemSet(variant.code, [problem]))
    writing.validate(_notebook(assignment, whole))


def write_handouts(assignment: Assignment, tick: Callable[[int], object] = lambda _: None) -> int:
    """Write the handouts that are missing or out of date, and return how many that was."""
    variants = [(id, releases.variant(assignment.book, c)) for id, c in assignment.codes.items()]

    def write(student: str, variant: Variant) -> bool:
        folder, written = handout_path(assignment, student).parent, False
        for name, content in _files(assignment, assignment.problem_set_of(variant)).items():
            if not (path := folder / name).is_file() or path.read_bytes() != content:
                write_atomically(path, content)
                written = True
        return written

    # Files are read from the gradebook, which a forked worker must not use.
    batches = (
        ([write(*each)] for each in variants)
        if assignment.has_files
        else in_batches(lambda some: [write(*each) for each in some], variants)
    )
    written = 0
    for batch in batches:
        written += sum(batch)
        tick(len(batch))
    return written


def _recipients(assignment: Assignment) -> list[Student]:
    """In the order of the variants' codes, which says nothing about who is who.

    A posted file cannot keep a date, so none is made until everyone in it may see their notebook.
    """
    scores, now = Scores(assignment), time.time()
    students = assignment.students.values()
    for student in students:
        if not (access := scores.access(student.id, now)).started:
            when = f"until {assignment.course.clock(access.opens)}" if access.opens else "yet"
            raise InputError(
                f"{assignment.name} does not open {when}, and this file would give students their "
                f"notebooks at once. Make it then, or change `opens` in {assignment.name}.toml."
            )
    return sorted(students, key=lambda student: assignment.codes[student.id])


def write_pickup_page(assignment: Assignment, out: Path) -> None:
    students = _recipients(assignment)
    page = pickup_page(assignment.info, students, lambda each: handout_files(assignment, each.id))
    write_atomically(out, page.encode())


def write_moodle_handouts(assignment: Assignment, out: Path) -> list[Student]:
    """The notebooks as Moodle feedback files. Return those without a participant number."""
    files = (
        FeedbackFile(student, "", name, content)
        for student in _recipients(assignment)
        for name, content in handout_files(assignment, student.id).items()
    )
    return write_feedback_zip(out, "moodle", files)
