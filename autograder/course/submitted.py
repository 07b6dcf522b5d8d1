"""What a student handed in, to read or to download."""

import io
import zipfile

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.gradebook import submissions
from biograde.autograder.intake.model import Work
from biograde.autograder.intake.work import choose_work
from biograde.autograder.scoring.attempts import Attempt


def work_in(assignment: Assignment, attempt: Attempt) -> Work:
    return choose_work(submissions.files_of(assignment.book, attempt.id), assignment.expected)


def as_handed_in(assignment: Assignment, attempt: Attempt) -> tuple[str, bytes]:
    """A name and content: the one file itself, or else a zip of them all."""
    files = submissions.files_of(assignment.book, attempt.id)
    if len(files) == 1:
        return files.popitem()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return f"submission-{attempt.id}.zip", buffer.getvalue()
