"""Tell whether marks that came through a migration were given by the course's files as they are.

Format 1 kept only digests of biograde's own code, which no later version can work out.
"""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from biograde.autograder.course.folder import own_files
from biograde.autograder.gradebook import marks
from biograde.autograder.gradebook.marks import Scheme
from biograde.autograder.marking.submission import mark_submission

if TYPE_CHECKING:
    from biograde.autograder.course.assignment import Assignment


def adopt_migrated_marks(assignment: "Assignment") -> None:
    """They stand, unless a file was edited after they were given and would now give others."""
    book, present = assignment.book, assignment.scheme
    for number, scheme in marks.schemes(book, assignment.name).items():
        if scheme.run is None:
            differing = _differing(assignment, scheme) if _edited_since(assignment, scheme) else ()
            problems = {name: d for name, d in present.problems.items() if name not in differing}
            with book.transaction():
                marks.save_scheme(
                    book, number, replace(present, points=scheme.points, problems=problems)
                )


def _edited_since(assignment: "Assignment", scheme: Scheme) -> bool:
    code = (file for file in own_files(assignment.course.root) if file.suffix == ".py")
    return any(file.stat().st_mtime > scheme.marked_at for file in (assignment.file.path, *code))


def _differing(assignment: "Assignment", scheme: Scheme) -> set[str]:
    """The problems in which the course's files would now make another answer right or wrong.

    Partial credit is no evidence of an edit, nor is a built-in problem: an upgrade changes those.
    """
    chosen = zip(assignment.file.sections, assignment.settings.problems, strict=True)
    editable = {
        section.name for section, its in chosen if section.problem.own_code or its.precision
    }
    book, found = assignment.book, set()
    for saved in marks.saved(book, assignment.name) if editable else ():
        answers, work = (
            marks.answers_of(book, saved.submission, saved.variant),
            marks.work_of(book, saved),
        )
        if saved.scheme == scheme and answers and work:
            now = mark_submission(assignment.problem_set(saved.variant), answers).marks
            found |= {
                assignment.questions[id].problem
                for id in now.keys() & work.marks.keys()
                if (now[id].credit == 1) != (work.marks[id].credit == 1)
            }
    return found & editable
