"""Uploads after the close, which get feedback and no marks.

They are no attempts. The gradebook never hears of them, so no score, flag or export can. Each
student has one at a time, in a folder that can be deleted at any moment:

    ID.waiting    the upload, until a grader takes it
    ID.running    the same, while it runs
    ID.json       its feedback
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.folder import Course
from biograde.autograder.course.hand_in import Refused, flaw_in
from biograde.autograder.course.scores import Scores
from biograde.autograder.disk import MB, write_atomically
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.intake.work import choose_work
from biograde.autograder.marking.marks import MarkedWork
from biograde.autograder.marking.plan import plan
from biograde.autograder.marking.question import ProblemVariant
from biograde.autograder.marking.submission import mark_submission
from biograde.autograder.reports import feedback
from biograde.autograder.sandbox.protocol import Runner
from biograde.autograder.scoring.access import Access
from biograde.autograder.scoring.scores import score_question

FOLDER = ".feedback-uploads"
MAX_WAITING, MAX_WAITING_BYTES = 100, 200 * MB
"""For the whole course."""
_WAITING, _RUNNING, _DONE = ".waiting", ".running", ".json"
_FAULT = "The grader failed, through no fault of yours. Please upload the file again."


class _Upload(msgspec.Struct, frozen=True):
    filename: str
    content: bytes
    received_at: float


class Checked(msgspec.Struct, frozen=True):
    """What came of an upload."""

    filename: str
    received_at: float
    terms: str
    """A digest of the settings and data that it was checked by."""
    trouble: str = ""
    """Why there are no verdicts."""
    variant: str = ""
    foreign: bool = False
    work: MarkedWork = MarkedWork({})


def _path(assignment: Assignment, student: str, ending: str) -> Path:
    return assignment.course.root / FOLDER / assignment.name / f"{student}{ending}"


def is_waiting(assignment: Assignment, student: str) -> bool:
    return any(_path(assignment, student, ending).exists() for ending in (_WAITING, _RUNNING))


def submit(scores: Scores, student: str, filename: str, content: bytes, now: float) -> None:
    """The file is not even parsed here, so that the pages lose no time to it."""
    assignment = scores.assignment
    if not scores.access(student, now).uploads_for_feedback:
        raise Refused("Uploads for feedback are not open for you. Nothing was handed in.")
    if is_waiting(assignment, student):
        raise Refused("Your last upload is still being checked.")
    sizes = [size for _, size, _ in _queue(assignment.course)]
    if len(sizes) >= MAX_WAITING or sum(sizes) + len(content) > MAX_WAITING_BYTES:
        raise Refused("Too many uploads are waiting. Try again in a few minutes.")
    upload = msgspec.msgpack.encode(_Upload(filename, content, now))
    write_atomically(_path(assignment, student, _WAITING), upload)


def _queue(course: Course) -> Iterator[tuple[float, int, Path]]:
    for path in (course.root / FOLDER).glob(f"*/*{_WAITING}"):
        with suppress(FileNotFoundError):
            status = path.stat()
            yield status.st_mtime, status.st_size, path


def longest_waiting(course: Course) -> tuple[str, str] | None:
    """The assignment and the student."""
    path = min(_queue(course), default=(0, 0, None))[2]
    return (path.parent.name, path.stem) if path else None


def discard(course: Course, name: str, student: str) -> None:
    for ending in (_WAITING, _RUNNING):
        (course.root / FOLDER / name / f"{student}{ending}").unlink(missing_ok=True)


def give_up_interrupted(course: Course) -> None:
    """They are not run again, since one of them may be what stopped the grader."""
    for path in (course.root / FOLDER).glob(f"*/*{_RUNNING}"):
        path.unlink(missing_ok=True)


def check(assignment: Assignment, student: str, runner: Runner) -> None:
    """Run the student's waiting upload, and keep its feedback in place of their last."""
    running, done = (_path(assignment, student, ending) for ending in (_RUNNING, _DONE))
    _path(assignment, student, _WAITING).replace(running)
    try:
        upload = msgspec.msgpack.decode(running.read_bytes(), type=_Upload)
        scores = Scores(assignment, student)
        # This is what stands if anything goes wrong from here on.
        failed = Checked(upload.filename, upload.received_at, _terms(scores, student), _FAULT)
        write_atomically(done, msgspec.json.encode(failed))
        write_atomically(done, msgspec.json.encode(_run(scores, student, upload, failed, runner)))
    finally:
        running.unlink(missing_ok=True)


def _run(scores: Scores, student: str, upload: _Upload, bare: Checked, runner: Runner) -> Checked:
    assignment = scores.assignment
    work = choose_work({upload.filename: upload.content}, assignment.expected)
    if trouble := work.unreadable or flaw_in(assignment, student, work):
        return msgspec.structs.replace(bare, trouble=trouble)
    variants = _variants(scores, student)
    variant = work.variant if work.variant and work.variant in variants else variants[0]
    problem_set = assignment.problem_set(variant)
    planned = plan(work, problem_set, assignment.settings.limits)
    marked = mark_submission(problem_set, planned.answers(runner.run(planned.job)))
    foreign = work.variant not in (None, variant) and not assignment.release.original
    return msgspec.structs.replace(bare, trouble="", variant=variant, foreign=foreign, work=marked)


def _variants(scores: Scores, student: str) -> list[str]:
    """The student's own, and any other that staff have accepted for them."""
    accepted = scores.history.of(student).reassigned
    return [scores.assignment.codes[student], *([accepted.variant] if accepted else [])]


def _terms(scores: Scores, student: str) -> str:
    return fingerprint(scores.assignment.scheme, _variants(scores, student))


def last_checked(scores: Scores, student: str) -> Checked | None:
    """None if there is none, or if the settings or the data have changed since."""
    try:
        stored = _path(scores.assignment, student, _DONE).read_bytes()
        checked = msgspec.json.decode(stored, type=Checked)
    except (OSError, msgspec.DecodeError):
        return None
    return checked if checked.terms == _terms(scores, student) else None


def feedback_on(
    assignment: Assignment, checked: Checked, access: Access
) -> list[tuple[ProblemVariant, list[feedback.Item]]]:
    """It leaves out the parts that staff mark, since nobody will read them."""
    if checked.trouble:
        return []
    scores = {
        id: score_question(question, checked.work.marks[id])
        for id, question in assignment.questions.items()
        if not question.by_hand
    }
    solutions, class_closed = access.solutions, access.class_closed
    return [
        (problem, feedback.items(problem, scores, solutions=solutions, class_closed=class_closed))
        for problem in assignment.problem_set(checked.variant).problems
    ]
