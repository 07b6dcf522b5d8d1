"""Write a student's worked key and printable problem sheet, for staff."""

from biograde.autograder.course.scores import Scores
from biograde.autograder.disk import write_atomically
from biograde.autograder.reports.solutions import sheet_page, solutions_page
from biograde.autograder.student import Student


def write_key(scores: Scores, student: Student) -> None:
    assignment, id = scores.assignment, student.id
    marked_on = assignment.problem_set(scores.variant_of(id, scores.of(id).attempt))
    key = solutions_page(f"{assignment.title}: key for {student.name}", marked_on.problems)
    sheet = sheet_page(assignment.title, assignment.settings.intro, assignment.given_to(id))
    write_atomically(assignment.folder("staff") / "keys" / f"{id}.html", key.encode())
    write_atomically(assignment.folder("staff") / "sheets" / f"{id}.html", sheet.encode())
