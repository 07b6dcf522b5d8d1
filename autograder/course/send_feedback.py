"""Pack each student's feedback for an LMS: what they may see, to their own account."""

import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.export import Exported, final_scores
from biograde.autograder.course.results import WrittenPages
from biograde.autograder.course.scores import Scores
from biograde.autograder.course.student_view import own_feedback
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.lms.archives import LMS_NAMES, FeedbackFile, write_feedback_zip
from biograde.autograder.reports.feedback import Feedback, feedback_page
from biograde.autograder.reports.feedback_files import feedback_file
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.history import History
from biograde.autograder.scoring.scores import Score

_UNPLACED = "Left out, as the LMS could not place them"


def lms_used(known: History) -> str | None:
    used = {attempt.channel for attempt in known.attempts.values()} & set(LMS_NAMES)
    return used.pop() if len(used) == 1 else None


def export_feedback(
    assignment: Assignment, out: Path, lms: str | None, now: float, *, partial: bool = False
) -> Exported:
    """By default, the LMS is the one that the work came from."""
    scores, report = Scores(assignment), Exported()
    if not (system := lms or lms_used(scores.history)):
        raise InputError(f"Say which system the zip is for (--lms): {', '.join(LMS_NAMES)}.")
    if system not in LMS_NAMES:
        raise InputError(unknown("LMS", system, LMS_NAMES))
    # In team mode, Moodle would read a student's own number as that of some group.
    teams = system == "moodle" and any(each.team for each in scores.history.attempts.values())

    pages = WrittenPages(assignment)

    def files() -> Iterator[FeedbackFile]:
        for score in _with_something_to_read(scores, now, report, partial):
            if file := _file_for(scores, score, pages, system, teams, now, report):
                yield file

    unplaced = write_feedback_zip(out, system, files())
    report.name(_UNPLACED, *(student.id for student in unplaced))
    if unplaced:
        report.notes.append(
            f"The pages of those whom the LMS could not place are in results/{assignment.name}/, "
            "to send another way."
        )
    with zipfile.ZipFile(out) as archive:
        written = len(archive.namelist())
    if not written:
        out.unlink()
        reasons = "".join(f" {label}: {len(people)}." for label, people in report.people.items())
        raise InputError(f"There is no feedback to send through {system.capitalize()}.{reasons}")
    report.notes.append(f"Students in the zip: {written:,}.")
    return report


def _with_something_to_read(
    scores: Scores, now: float, report: Exported, partial: bool
) -> Iterator[Score]:
    """Those with marked work and a total, and then those who get the solutions alone."""
    yield from (score for score in final_scores(scores, report, partial=partial) if score.work)
    for id in scores.students if scores.history.published else ():
        if not scores.history.of(id).attempts and scores.access(id, now).solutions:
            yield scores.of(id)


def _file_for(
    scores: Scores,
    score: Score,
    pages: WrittenPages,
    system: str,
    teams: bool,
    now: float,
    report: Exported,
) -> FeedbackFile | None:
    id, assignment = score.student.id, scores.assignment
    access, account = scores.access(id, now), _own_account(scores, score, system)
    if not access.started:
        report.name("Left out, as the assignment has not opened", id)
        return None
    # Canvas hands the file back under the name of the student's upload.
    suffix = _upload_suffix(account) if system == "canvas" and account else ".html"

    def feedback() -> Feedback:
        return own_feedback(scores, score, access)

    def page() -> bytes:
        written = pages.of(scores, score, access)
        return written or feedback_page(feedback(), assignment.course.clock).encode()

    content = feedback_file(suffix, page, feedback)
    if content is None:
        report.name(f"Left out, as Canvas would hand the feedback back as a {suffix} file", id)
        return None
    if not access.full_feedback:
        report.name("Given only errors and form, as they can still hand in", id)
    elif scores.history.published and not access.solutions:
        report.name("Given no solutions yet, as work on their data can still be handed in", id)
    key, name = account.lms_key if account else "", f"{assignment.name}-feedback{suffix}"
    return FeedbackFile(score.student, key, name, content, by_roster=not teams)


def _own_account(scores: Scores, score: Score, system: str) -> Attempt | None:
    """The latest upload that this student sent there, whoever's work it turned out to be."""
    id = score.student.id
    sent = [a for a in scores.attempts(id) if (a.channel, a.sender) == (system, id) and a.lms_key]
    return sent[-1] if sent else None


def _upload_suffix(attempt: Attempt) -> str:
    paths = [path for path in attempt.paths if f"{attempt.lms_key}_" in path] or attempt.paths
    return PurePosixPath(paths[0]).suffix.lower() if paths else ".ipynb"
