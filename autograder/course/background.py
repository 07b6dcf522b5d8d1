"""The grading that goes on behind the web pages. The gradebook is its queue.

One loop takes students' uploads. Another does what `biograde grade` does: downloads, regrades
and the files under results/. So a batch delays no upload. A third checks the uploads that come
after the close, which are not in the gradebook.
"""

import logging
import math
import os
import time
from concurrent.futures import Future, ThreadPoolExecutor

from biograde.autograder.course import feedback_uploads, results
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.backup import keep_automatic_copy
from biograde.autograder.course.catalogue import Catalogue
from biograde.autograder.course.folder import Course
from biograde.autograder.course.grade import grade_class
from biograde.autograder.course.grading import grade_pending
from biograde.autograder.course.machine import runner_for
from biograde.autograder.course.pending import pending
from biograde.autograder.course.scores import Scores
from biograde.autograder.course.terms import note_edits
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import marks, stamps
from biograde.autograder.gradebook.marks import Unmarked
from biograde.autograder.sandbox.protocol import Job, Runner
from biograde.autograder.scoring.attempts import PORTAL

SPARE_SLOTS = 6
"""Beyond `--jobs`, so that a few endless notebooks leave room for everyone else's."""
QUIET_SECONDS = 3
RETRY_SECONDS = 30
GIVE_WAY_SECONDS = 60
"""At most, since a real upload that cannot be graded would else stop the others for good."""
log = logging.getLogger(__name__)


def grade_uploads(course: Course, jobs: int, trusted: bool) -> None:
    """In order of arrival, and one at a time for each student."""
    catalogue, slots = Catalogue(course), jobs + SPARE_SLOTS
    busy: dict[str, Future[None]] = {}
    dealt_with: set[Unmarked] = set()
    with runner_for(course, jobs=slots, trusted=trusted) as runner:
        pool = ThreadPoolExecutor(slots)
        pool.submit(runner.run, Job([]))  # The first job checks the sandbox, which takes a while.
        catalogue.all()
        seen = None

        def grade(upload: Unmarked) -> None:
            try:
                _grade(catalogue, upload, runner)
                dealt_with.add(upload)
            except Exception:
                log.exception("Upload #%d will be tried again.", upload.submission)
                time.sleep(RETRY_SECONDS)

        while True:
            done = [student for student, future in busy.items() if future.done()]
            for student in done:
                del busy[student]
            if (stamp := stamps.anything(course.book)) != seen or done:
                seen = stamp
                for upload in marks.unmarked_from(course.book, PORTAL):
                    if upload.student not in busy and upload not in dealt_with:
                        busy[upload.student] = pool.submit(grade, upload)
            time.sleep(0.02)


def _grade(catalogue: Catalogue, upload: Unmarked, runner: Runner) -> None:
    """This takes no lock on the course, which a batch can hold for minutes.

    Marks are stored with what they were made from. If staff change that meanwhile, the marks are
    pending again, and the other loop grades them.
    """
    if (assignment := catalogue(upload.assignment)) is None:
        raise LookupError(catalogue.faults[upload.assignment])
    todo = pending(Scores(assignment, upload.student))
    grade_pending(assignment, [e for e in todo if e.attempt.id == upload.submission], runner)


def check_feedback_uploads(course: Course, jobs: int, trusted: bool) -> None:
    """One at a time, at the lowest priority, and with a sandbox only while there are any."""
    os.nice(19)
    catalogue = Catalogue(course)
    feedback_uploads.give_up_interrupted(course)
    while True:
        if feedback_uploads.longest_waiting(course):
            with runner_for(course, jobs=1, trusted=trusted) as runner:
                while waiting := feedback_uploads.longest_waiting(course):
                    _give_way(course)
                    _check(catalogue, *waiting, runner)
        time.sleep(0.25)


def _give_way(course: Course) -> None:
    until = time.monotonic() + GIVE_WAY_SECONDS
    while marks.unmarked_from(course.book, PORTAL) and time.monotonic() < until:
        time.sleep(0.25)


def _check(catalogue: Catalogue, name: str, student: str, runner: Runner) -> None:
    try:
        if (assignment := catalogue(name)) is None:
            raise LookupError(name)
        feedback_uploads.check(assignment, student, runner)
    except Exception:
        log.exception("The upload of %s for feedback on %s was not checked.", student, name)
        feedback_uploads.discard(catalogue.course, name, student)


def grade_batches(course: Course, jobs: int, trusted: bool) -> None:
    """Grade at once whatever needs it. Rewrite results/ when things are quiet."""
    catalogue = Catalogue(course)
    seen: dict[str, object] = {}
    due: dict[str, float] = {}
    copy_due = 0.0
    while True:
        for assignment in catalogue.all():
            name = assignment.name
            if seen.get(name) != (stamp := (assignment, stamps.scores(course.book, name))):
                note_edits(assignment, "serve")
                seen[name], due[name] = stamp, time.monotonic() + _delay(assignment)
            if time.monotonic() >= due[name]:
                due[name] = math.inf
                try:
                    grade_class(assignment, runner_for(course, jobs=jobs, trusted=trusted), "serve")
                except Exception:
                    log.exception("%s was not graded, and will be tried again.", name)
                    due[name] = time.monotonic() + RETRY_SECONDS
        if time.monotonic() >= copy_due:
            copy_due = time.monotonic() + 60
            # A deadline that has passed changes the students' pages too.
            for assignment in catalogue.all():
                if due.get(assignment.name) == math.inf and results.are_stale(assignment):
                    del seen[assignment.name]
            try:
                keep_automatic_copy(course)
            except (InputError, OSError) as error:
                log.error("No automatic copy was made. %s", error)
        time.sleep(0.5)


def _delay(assignment: Assignment) -> float:
    """How long the assignment's batch can wait. It waits for any uploads to be graded."""
    todo = [each for each in pending(Scores(assignment)) if not (each.saved and each.saved.faulty)]
    uploads = [each for each in todo if each.attempt.channel == PORTAL and not each.saved]
    if len(todo) > len(uploads):
        return 0
    return math.inf if uploads else QUIET_SECONDS
