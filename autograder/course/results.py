"""The files under results/. They are all rebuilt from the gradebook."""

import os
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from biograde.autograder.course import freshness, locks
from biograde.autograder.course.assignment import Assignment, released_names
from biograde.autograder.course.folder import Course
from biograde.autograder.course.scores import Scores
from biograde.autograder.course.student_view import own_feedback
from biograde.autograder.disk import PACKAGE, write_atomically
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.gradebook import links, stamps, submissions
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.reports import tables
from biograde.autograder.reports.feedback import feedback_page
from biograde.autograder.reports.results_json import results_json
from biograde.autograder.reports.summary import Summary, report_page
from biograde.autograder.scoring.access import Access
from biograde.autograder.scoring.scores import Score
from biograde.autograder.student import Role
from biograde.autograder.tables import write_csv

FEEDBACK, STAFF, RESULTS = "feedback.html", "staff.html", "results.json"
FOR_EVER = 1e18


class _Written(msgspec.Struct):
    """Digests of what the files were last made from."""

    inputs: str = ""
    pages: dict[str, str] = {}
    checksums: dict[str, int] = {}
    """Of each student's own page as it was written."""
    valid_until: float = FOR_EVER
    """Then some student may see more than their page shows."""


def _record_path(assignment: Assignment) -> Path:
    return assignment.folder("results") / ".written.json"


def _last_written(assignment: Assignment) -> _Written:
    try:
        return msgspec.json.decode(_record_path(assignment).read_bytes(), type=_Written)
    except (OSError, msgspec.DecodeError):
        return _Written()


def _inputs_digest(assignment: Assignment, stamp: stamps.ScoresStamp) -> str:
    settings = assignment.settings, assignment.course.settings, assignment.scheme
    linked = sorted(links.holders(assignment.book, Role.STUDENT))
    return fingerprint(settings, assignment.questions, assignment.students, linked, stamp)


@cache
def _installation_digest() -> str:
    """Another biograde may make another page of the same marks."""
    folders = (PACKAGE / name for name in ("assignments", "autograder", "reference", "templates"))
    files = (
        Path(inner, name)
        for folder in folders
        for inner, _, names in os.walk(folder)
        for name in names
        if not name.endswith(".pyc")
    )
    return fingerprint(sorted(zlib.crc32(file.read_bytes()) for file in files))


def _common_digest(assignment: Assignment) -> str:
    settings = assignment.settings, assignment.course.settings, assignment.scheme
    return fingerprint(_installation_digest(), assignment.info, settings)


def _student_digest(common: str, scores: Scores, score: Score, access: Access) -> str:
    """Of all that a student's files are made from."""
    id = score.student.id
    shown = access.full_feedback, access.class_closed, access.solutions, scores.history.published
    # Where the best counts, their page shows the latest attempt until the close.
    latest = scores.rules.policy.best_counts and scores.inputs_of(id)
    staff = [(s.points, s.comment, s.rubric, s.missed, s.capped) for s in score.questions.values()]
    variant = scores.variant_of(id, score.attempt)
    return fingerprint(common, shown, latest, variant, replace(score, questions={}), staff)


class WrittenPages:
    """The students' own pages in results/, for a reader who would else make them again."""

    def __init__(self, assignment: Assignment) -> None:
        self._folder, self._written = assignment.folder("results"), _last_written(assignment)
        self._common = _common_digest(assignment)

    def of(self, scores: Scores, score: Score, access: Access) -> bytes | None:
        """None unless the page was made from the very same things, and is as it was written."""
        id = score.student.id
        if self._written.pages.get(id) != _student_digest(self._common, scores, score, access):
            return None
        try:
            page = (self._folder / id / FEEDBACK).read_bytes()
        except OSError:
            return None
        return page if zlib.crc32(page) == self._written.checksums.get(id) else None


def _file_names(score: Score, access: Access, published: bool) -> list[str]:
    if not score.work:
        return [FEEDBACK] * access.solutions
    fails = any(mark.failing for mark in score.work.marks.values())
    held_back = (
        not access.full_feedback
        or access.solutions != published
        or ((fails or published) and not access.class_closed)
    )
    return [FEEDBACK, RESULTS, *[STAFF] * held_back]


class ResultFiles:
    """It writes only the students' files whose content has changed. Hold `locks.exclusive`."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.folder = assignment, assignment.folder("results")
        self._now, self._valid_until = time.time(), FOR_EVER
        last = _last_written(assignment)
        self._pages, self._checksums = last.pages, last.checksums
        self._common = _common_digest(assignment)
        # Until the digests are saved again none is trusted, so a crash leaves no stale page.
        _record_path(assignment).unlink(missing_ok=True)
        freshness.mark_stale(assignment)

    def write_student(
        self, scores: Scores, score: Score, problem_set: ProblemSet | None = None
    ) -> None:
        """Give a problem set that is at hand."""
        assignment, id, published = self.assignment, score.student.id, scores.history.published
        access = scores.access(id, self._now)
        self._valid_until = min(self._valid_until, access.next_change or FOR_EVER)
        names = _file_names(score, access, published)
        digest = _student_digest(self._common, scores, score, access)
        folder = self.folder / id
        if self._pages.get(id) == digest and all((folder / name).is_file() for name in names):
            return
        clock = assignment.course.clock
        if FEEDBACK in names:
            own = feedback_page(own_feedback(scores, score, access, problem_set), clock).encode()
            write_atomically(folder / FEEDBACK, own)
            self._checksums[id] = zlib.crc32(own)
        if STAFF in names:
            page = feedback_page(scores.feedback(score, None, problem_set), clock)
            write_atomically(folder / STAFF, page.encode())
        if RESULTS in names:
            write_atomically(folder / RESULTS, msgspec.json.encode(results_json(score)))
        self._remove(id, {FEEDBACK, STAFF, RESULTS}.difference(names))
        self._pages[id] = digest

    def _remove(self, student: str, names: Iterable[str]) -> None:
        for name in names:
            (self.folder / student / name).unlink(missing_ok=True)

    def finish(self) -> Summary:
        """Bring every student's files up to date, and write the class's."""
        assignment, book = self.assignment, self.assignment.book
        stamp, scores = stamps.scores(book, assignment.name), Scores(assignment)
        summary, rows = scores.empty_summary(), [tables.grades_heading(assignment.info)]
        counting: list[int] = []
        held: list[int] = []
        for score in scores:
            self.write_student(scores, score)
            summary.add(score)
            rows.append(tables.grades_row(assignment.info, score))
            counting += [score.attempt.id] if score.attempt else []
            held += score.rivals if score.hold else ()
        for id in assignment.ever_enrolled.keys() - assignment.students.keys():
            self._remove(id, (FEEDBACK, STAFF, RESULTS))
        ignored = submissions.ignored(book, assignment.name)
        files = tables.file_rows(scores.history, counting, held, ignored, assignment.course.clock)
        write_csv(self.folder / "grades.csv", rows)
        write_csv(self.folder / "files.csv", files)
        write_atomically(self.folder / "report.html", report_page(summary).encode())
        inputs = _inputs_digest(assignment, stamp)
        written = _Written(inputs, self._pages, self._checksums, self._valid_until)
        write_atomically(_record_path(assignment), msgspec.json.encode(written))
        with book.transaction():
            changed_meanwhile = stamps.scores(book, assignment.name) != stamp
            (freshness.mark_stale if changed_meanwhile else freshness.mark_fresh)(assignment)
        return summary


def write_results(assignment: Assignment) -> Summary:
    with locks.exclusive(assignment.course.root):
        return ResultFiles(assignment.refreshed()).finish()


def are_stale(assignment: Assignment) -> bool:
    folder, stamp = assignment.folder("results"), stamps.scores(assignment.book, assignment.name)
    if not folder.exists():
        return stamp.marks is not None
    if not all((folder / name).exists() for name in ("grades.csv", "files.csv", "report.html")):
        return True
    written = _last_written(assignment)
    edited = written.inputs != _inputs_digest(assignment, stamp)
    return edited or time.time() > written.valid_until or freshness.is_marked_stale(assignment)


def status(assignment: Assignment) -> Summary:
    """How the class stands. Stale results are rewritten, unless that means a wait or a regrade."""
    scores = Scores(assignment)
    if are_stale(assignment):
        freshness.mark_stale(assignment)
        if not scores.are_outdated() and not locks.is_busy(assignment.course.root):
            return write_results(assignment)
    return scores.summary()


def bring_up_to_date(course: Course) -> None:
    """The results of every assignment."""
    for name in released_names(course):
        # A command on that assignment reports a file that cannot be read.
        with suppress(InputError):
            status(Assignment.open(course, name))
