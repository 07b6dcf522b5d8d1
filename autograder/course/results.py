"""The files under results/. They are all rebuilt from the gradebook."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from biograde.autograder.course import freshness, locks
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.scores import Scores
from biograde.autograder.disk import write_atomically
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.gradebook import stamps, submissions
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.reports import tables
from biograde.autograder.reports.feedback import Feedback, feedback_page
from biograde.autograder.reports.results_json import results_json
from biograde.autograder.reports.summary import Summary, report_page
from biograde.autograder.scoring.scores import Score
from biograde.autograder.tables import write_csv

FEEDBACK, RESULTS = "feedback.html", "results.json"


class _Written(msgspec.Struct):
    """Digests of what the files were last made from."""

    settings: str = ""
    pages: dict[str, str] = {}


def _record_path(assignment: Assignment) -> Path:
    return assignment.folder("results") / ".written.json"


def _last_written(assignment: Assignment) -> _Written:
    try:
        return msgspec.json.decode(_record_path(assignment).read_bytes(), type=_Written)
    except (OSError, msgspec.DecodeError):
        return _Written()


def _settings_digest(assignment: Assignment) -> str:
    settings = assignment.settings, assignment.course.settings, assignment.scheme
    return fingerprint(settings, assignment.questions, assignment.students)


class ResultFiles:
    """It writes only the students' files whose content has changed. Hold `locks.exclusive`."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.folder = assignment, assignment.folder("results")
        self._pages = _last_written(assignment).pages
        self._common = fingerprint(assignment.info, assignment.course.settings)
        # Until the digests are saved again none is trusted, so a crash leaves no stale page.
        _record_path(assignment).unlink(missing_ok=True)
        freshness.mark_stale(assignment)

    def write_student(
        self, scores: Scores, score: Score, problem_set: ProblemSet | None = None
    ) -> None:
        """Give the problem set if it is at hand."""
        assignment, id, published = self.assignment, score.student.id, scores.history.published
        staff = [(s.points, s.comment, s.rubric) for s in score.questions.values()]
        solutions = published and assignment.scheme
        digest = fingerprint(self._common, solutions, replace(score, questions={}), staff)
        page, results = self.folder / id / FEEDBACK, self.folder / id / RESULTS
        present = not score.questions or (page.is_file() and results.is_file())
        if self._pages.get(id) == digest and present:
            return
        if score.questions:
            feedback = (
                Feedback(assignment.info, score, problem_set, True, published)
                if problem_set
                else scores.feedback(score)
            )
            write_atomically(page, feedback_page(feedback, assignment.course.clock).encode())
            write_atomically(results, msgspec.json.encode(results_json(score)))
        else:
            page.unlink(missing_ok=True)
            results.unlink(missing_ok=True)
        self._pages[id] = digest

    def finish(self) -> Summary:
        """Bring every student's files up to date, and write the class's."""
        assignment, book = self.assignment, self.assignment.book
        stamp, scores = stamps.scores(book, assignment.name), Scores(assignment)
        summary, rows = scores.empty_summary(), [tables.grades_heading(assignment.info)]
        counting = []
        for score in scores:
            self.write_student(scores, score)
            summary.add(score)
            rows.append(tables.grades_row(assignment.info, score))
            counting += [score.attempt.id] if score.attempt else []
        ignored = submissions.ignored(book, assignment.name)
        files = tables.file_rows(scores.history, counting, ignored, assignment.course.clock)
        write_csv(self.folder / "grades.csv", rows)
        write_csv(self.folder / "files.csv", files)
        write_atomically(self.folder / "report.html", report_page(summary).encode())
        written = _Written(_settings_digest(assignment), self._pages)
        write_atomically(_record_path(assignment), msgspec.json.encode(written))
        with book.transaction():
            changed_meanwhile = stamps.scores(book, assignment.name) != stamp
            (freshness.mark_stale if changed_meanwhile else freshness.mark_fresh)(assignment)
        return summary


def write_results(assignment: Assignment) -> Summary:
    with locks.exclusive(assignment.course.root):
        return ResultFiles(assignment.refreshed()).finish()


def are_stale(assignment: Assignment) -> bool:
    if not assignment.folder("results").exists():
        return False
    edited = _last_written(assignment).settings != _settings_digest(assignment)
    return edited or freshness.is_marked_stale(assignment)


def status(assignment: Assignment) -> Summary:
    """How the class stands. Stale results are rewritten, unless that means a wait or a regrade."""
    scores = Scores(assignment)
    if are_stale(assignment):
        freshness.mark_stale(assignment)
        if not scores.are_outdated() and not locks.is_busy(assignment.course.root):
            return write_results(assignment)
    return scores.summary()
